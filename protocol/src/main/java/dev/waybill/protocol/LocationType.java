package dev.waybill.protocol;

import java.util.Locale;

/** The kinds of place where a dataset can live. */
public enum LocationType implements Labelled {
    AURORA,
    SNOWFLAKE,
    S3TABLES,
    JDBC,
    S3,
    GCS,
    AZURE;

    private final String label = name().toLowerCase(Locale.ROOT);

    @Override
    public String label() {
        return label;
    }
}
