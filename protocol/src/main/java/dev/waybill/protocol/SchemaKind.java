package dev.waybill.protocol;

import java.util.Locale;

/** What a schema describes. */
public enum SchemaKind implements Labelled {
    OBJECT,
    RECORD,
    VIEW,
    QUERY,
    STRUCT,
    STAGE,
    FORMAT,
    SEQUENCE;

    private final String label = name().toLowerCase(Locale.ROOT);

    @Override
    public String label() {
        return label;
    }

    /** Whether the schema exists in the database under a name of its own. */
    public boolean deployed() {
        return this != STRUCT && this != QUERY;
    }

    /** Whether rows can be selected from it. */
    public boolean hasRows() {
        return this == OBJECT || this == RECORD || this == VIEW;
    }
}
