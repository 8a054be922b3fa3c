package dev.waybill.admin;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an object whose fields GraphQL reads by name. Only what is put here can ever be shown. */
final class Fields {
    private final Map<String, Object> values = new LinkedHashMap<>();

    Fields with(String name, @Nullable Object value) {
        if (value != null) {
            values.put(name, value);
        }
        return this;
    }

    Fields withText(String name, @Nullable Object value) {
        return with(name, value == null ? null : value.toString());
    }

    Map<String, Object> map() {
        return values;
    }
}
