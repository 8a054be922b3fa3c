package dev.waybill.core.manifest;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One top-level key's entries. Every declared id can be referred to, even if its entry is wrong, so one mistake is not
 * reported again at each use.
 *
 * @param read the entries that could be read, in order
 */
record Section<T>(Set<String> ids, Map<String, T> read) {
    interface Reader<T> {
        /** Null if the entry is too wrong to read. */
        @Nullable
        T readEntry(Value entry);
    }

    static <T> Section<T> of(Map<String, Value> entries, Form idForm, Reader<T> reader) {
        Map<String, T> read = new LinkedHashMap<>();
        for (Value entry : entries.values()) {
            entry.checkKey(idForm);
            T value = reader.readEntry(entry);
            if (value != null) {
                read.put(entry.key(), value);
            }
        }
        return new Section<>(entries.keySet(), read);
    }

    /** What a required key refers to. The key is also the word for it. */
    @Nullable
    T named(Fields fields, String key) {
        return read.get(fields.reference(fields.required(key), key, ids));
    }
}
