package dev.waybill.core.registry;

import dev.waybill.protocol.Labelled;

/** The database engine of an Aurora cluster. */
public enum Engine implements Labelled {
    POSTGRESQL("postgresql", 5432, "org.postgresql.Driver"),
    MYSQL("mysql", 3306, "com.mysql.cj.jdbc.Driver");

    private final String label;
    private final int defaultPort;
    private final String driver;

    Engine(String label, int defaultPort, String driver) {
        this.label = label;
        this.defaultPort = defaultPort;
        this.driver = driver;
    }

    public int defaultPort() {
        return defaultPort;
    }

    /** The spelling in manifests and JDBC URLs. */
    @Override
    public String label() {
        return label;
    }

    public String driver() {
        return driver;
    }
}
