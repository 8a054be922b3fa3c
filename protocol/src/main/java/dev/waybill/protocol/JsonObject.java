package dev.waybill.protocol;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed JSON object. Null means absent; a missing or mistyped field is refused by its full name. */
public final class JsonObject {
    private final String path;
    private final Map<String, ? extends @Nullable Object> fields;

    JsonObject(String path, Map<String, ? extends @Nullable Object> fields) {
        this.path = path;
        this.fields = fields;
    }

    /** The fields in their order, as nested maps, lists, text, numbers, booleans and nulls. */
    public Map<String, @Nullable Object> asMap() {
        return Collections.unmodifiableMap(fields);
    }

    public boolean has(String name) {
        return fields.get(name) != null;
    }

    public String text(String name) {
        return required(name, optionalText(name));
    }

    public @Nullable String optionalText(String name) {
        return typed(name, fields.get(name), String.class, "text");
    }

    public boolean flag(String name, boolean otherwise) {
        return requireNonNullElse(typed(name, fields.get(name), Boolean.class, "true or false"), otherwise);
    }

    public long number(String name, long otherwise) {
        Number number = typed(name, fields.get(name), Number.class, "a number");
        return number == null ? otherwise : number.longValue();
    }

    /** The constant whose spelling on the wire is this field's text. */
    public <E extends Enum<E>> E constant(String name, Class<E> type) {
        String text = text(name);
        for (E constant : type.getEnumConstants()) {
            if (Labelled.spelling(constant).equals(text)) {
                return constant;
            }
        }
        throw Refusal.invalid(Text.quote(path + name) + " is " + Text.quote(text) + ", but must be one of "
                + Stream.of(type.getEnumConstants()).map(Labelled::spelling).toList() + ".");
    }

    public JsonObject object(String name) {
        return required(name, optionalObject(name));
    }

    public @Nullable JsonObject optionalObject(String name) {
        return asObject(name, fields.get(name));
    }

    /** The objects in a list; none if the field is absent. */
    public List<JsonObject> objects(String name) {
        return items(name, (label, item) -> required(label, asObject(label, item)));
    }

    /** The texts in a list; none if the field is absent. */
    public List<String> texts(String name) {
        return items(name, (label, item) -> required(label, typed(label, item, String.class, "text")));
    }

    /** An object whose values are all text; empty if the field is absent. */
    public Map<String, String> textMap(String name) {
        return map(name, JsonObject::text);
    }

    /** An object whose values are all read one way, in their order; empty if the field is absent. */
    public <T> Map<String, T> map(String name, BiFunction<JsonObject, String, T> reader) {
        Map<String, T> values = new LinkedHashMap<>();
        JsonObject object = optionalObject(name);
        if (object != null) {
            object.fields.keySet().forEach(key -> values.put(key, reader.apply(object, key)));
        }
        return Collections.unmodifiableMap(values);
    }

    private <T> List<T> items(String name, BiFunction<String, @Nullable Object, T> reader) {
        List<?> items = typed(name, fields.get(name), List.class, "a list");
        List<T> values = new ArrayList<>();
        for (Object item : items == null ? List.of() : items) {
            values.add(reader.apply(name + "[" + values.size() + "]", item));
        }
        return Collections.unmodifiableList(values);
    }

    @SuppressWarnings("unchecked") // The parser makes maps of no other type.
    private @Nullable JsonObject asObject(String name, @Nullable Object value) {
        Map<String, @Nullable Object> map = typed(name, value, Map.class, "an object");
        return map == null ? null : new JsonObject(path + name + ".", map);
    }

    private <T> @Nullable T typed(String name, @Nullable Object value, Class<T> type, String expected) {
        if (value != null && !type.isInstance(value)) {
            throw Refusal.invalid(Text.quote(path + name) + " must be " + expected + ".");
        }
        return type.cast(value);
    }

    private <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw Refusal.invalid(Text.quote(path + name) + " is required.");
        }
        return value;
    }
}
