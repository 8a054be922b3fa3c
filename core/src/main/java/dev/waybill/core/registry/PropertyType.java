package dev.waybill.core.registry;

import dev.waybill.protocol.Labelled;
import java.util.Locale;
import java.util.Map;

/** The type of a property. A struct that names a schema shares that schema's properties, so none contains itself. */
public sealed interface PropertyType extends Labelled {
    enum Scalar implements PropertyType {
        STRING,
        BOOLEAN,
        INT,
        LONG,
        DOUBLE,
        DECIMAL,
        DATE,
        TIMESTAMP,
        BINARY,
        UUID;

        private final String label = name().toLowerCase(Locale.ROOT);

        @Override
        public String label() {
            return label;
        }
    }

    record Any() implements PropertyType {
        @Override
        public String label() {
            return "any";
        }
    }

    /** An array or, if its elements are distinct, a set. */
    record ArrayOf(PropertyType element, boolean distinct) implements PropertyType {
        @Override
        public String label() {
            return distinct ? "set" : "array";
        }
    }

    record MapOf(PropertyType value) implements PropertyType {
        @Override
        public String label() {
            return "map";
        }
    }

    record Ref(String schema) implements PropertyType {
        @Override
        public String label() {
            return "ref";
        }
    }

    /** Its properties keep their declared order. Inside a nested column, {@code flatten} has no effect. */
    record Struct(Map<String, Property> properties, boolean flatten) implements PropertyType {
        @Override
        public String label() {
            return "struct";
        }
    }
}
