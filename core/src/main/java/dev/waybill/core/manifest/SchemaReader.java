package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.registry.Property;
import dev.waybill.core.registry.PropertyType;
import dev.waybill.core.registry.Schema;
import dev.waybill.protocol.Columns;
import dev.waybill.protocol.SchemaKind;
import dev.waybill.protocol.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads schemas. A struct that names a schema shares its properties, so that one is read first. */
final class SchemaReader implements Section.Reader<Schema> {
    static final int DEEPEST = 32;

    private static final int MOST_FIELDS = 100_000;
    private static final int FIELD_SIZE = 32;
    private static final Map<String, SchemaKind> KINDS = Value.choices(SchemaKind.values());
    private static final Set<String> OWN_MEMBERS = Set.of("id", "version", Columns.TOMBSTONE);
    private static final Map<String, PropertyType> SIMPLE_TYPES = simpleTypes();
    private static final List<String> TYPE_NAMES = typeNames();

    /**
     * Something read, and what it amounts to with every shared struct written out.
     *
     * @param size about the characters in the dotted paths of all its fields
     */
    private record Measured<T>(T value, int depth, long fields, long size) {
        <U> Measured<U> inside(U container) {
            return new Measured<>(container, depth + 1, fields, size);
        }
    }

    private final Map<String, Value> entries;
    private final Map<String, @Nullable Measured<Schema>> finished = new HashMap<>();
    private final Set<String> unfinished = new LinkedHashSet<>();
    private final IdentityHashMap<Property, Value> places = new IdentityHashMap<>();
    private final Allowance sharing = new Allowance();

    SchemaReader(Map<String, Value> entries) {
        this.entries = entries;
    }

    Section<Schema> read() {
        return Section.of(entries, Form.NAME, this);
    }

    @Override
    public @Nullable Schema readEntry(Value entry) {
        Measured<Schema> schema = schema(entry, 0);
        return schema == null ? null : schema.value();
    }

    /** Where a schema is declared. */
    Value placeOf(Schema schema) {
        return requireNonNull(entries.get(schema.name()));
    }

    /** Where a property is declared, or null for one of an object's own members. */
    @Nullable
    Value placeOf(@Nullable Property property) {
        return places.get(property);
    }

    private @Nullable Measured<Schema> schema(Value entry, int depth) {
        if (!finished.containsKey(entry.key())) {
            unfinished.add(entry.key());
            finished.put(entry.key(), readSchema(entry, depth));
            unfinished.remove(entry.key());
        }
        return finished.get(entry.key());
    }

    private @Nullable Measured<Schema> readSchema(Value entry, int depth) {
        try (Fields fields = entry.fields()) {
            SchemaKind kind = fields.choice(fields.required("kind"), KINDS);
            Measured<Map<String, Property>> properties = properties(fields, depth);
            String table = fields.text("table", Form.NAME);
            boolean versioned = fields.flag("versioned", false);
            if (versioned && kind != null && kind != SchemaKind.OBJECT) {
                fields.at("versioned").problem("Only an object has a history. Remove this, or use 'kind: object'.");
            }
            for (String name : properties.value().keySet()) {
                if (kind == SchemaKind.OBJECT && OWN_MEMBERS.contains(name)) {
                    requireNonNull(placeOf(properties.value().get(name)))
                            .problem("Every object has the member '" + name + "' already. Remove or rename this one.");
                }
            }
            if (properties.fields() > MOST_FIELDS) {
                entry.problem("With its structs written out, this has more than 100,000 fields. Split it.");
                return null;
            }
            return kind == null
                    ? null
                    : new Measured<>(
                            new Schema(entry.key(), kind, properties.value(), table, versioned),
                            properties.depth(),
                            properties.fields(),
                            properties.size());
        }
    }

    private Measured<Map<String, Property>> properties(Fields owner, int depth) {
        Map<String, Property> properties = new LinkedHashMap<>();
        int deepest = 0;
        long fields = 0;
        long size = 0;
        for (Value entry : owner.entries("properties")) {
            Measured<Property> read = property(entry, depth, true);
            if (entry.checkKey(Form.NAME) && read != null) {
                properties.put(entry.key(), read.value());
                places.put(read.value(), entry);
                int longest = Math.max(
                        entry.key().length(),
                        requireNonNullElse(read.value().column(), "").length());
                deepest = Math.max(deepest, read.depth());
                fields += read.fields() + 1;
                size += read.size() + (read.fields() + 1) * longest + FIELD_SIZE;
            }
        }
        return new Measured<>(Collections.unmodifiableMap(properties), deepest, fields, size);
    }

    /** An array's element and a map's value are read as properties that are not named, and so have no column. */
    private @Nullable Measured<Property> property(Value value, int depth, boolean named) {
        if (!value.is(Node.Kind.MAPPING)) {
            String name = value.oneOf(TYPE_NAMES);
            PropertyType type = SIMPLE_TYPES.get(name);
            if (name != null && type == null) {
                value.problem("This type needs more than its name. Write it as {type: " + name + ", ...}.");
            }
            return type == null ? null : new Measured<>(new Property(type, null), 0, 0, 0);
        }
        try (Fields fields = value.fields()) {
            String column = named ? fields.text("column", Form.NAME) : null;
            Measured<PropertyType> type = type(fields, depth);
            return type == null
                    ? null
                    : new Measured<>(new Property(type.value(), column), type.depth(), type.fields(), type.size());
        }
    }

    private @Nullable Measured<PropertyType> type(Fields fields, int depth) {
        Value written = fields.optional(fields.required("type"));
        String name = written == null ? null : written.oneOf(TYPE_NAMES);
        PropertyType simple = SIMPLE_TYPES.get(name);
        if (simple != null) {
            return new Measured<>(simple, 0, 0, 0);
        }
        if ("ref".equals(name)) {
            String target = fields.reference(fields.required("schema"), "schema", entries.keySet());
            return target == null ? null : new Measured<>(new PropertyType.Ref(target), 0, 0, 0);
        }
        if (name == null || tooDeep(fields, depth + 1)) {
            fields.allowOthers();
            return null;
        }
        if (name.equals("struct")) {
            return struct(fields, depth + 1);
        }
        Value inner = fields.optional(fields.required(name.equals("map") ? "value" : "element"));
        Measured<Property> held = inner == null ? null : property(inner, depth + 1, false);
        if (held == null) {
            return null;
        }
        PropertyType type = held.value().type();
        return held.inside(
                name.equals("map") ? new PropertyType.MapOf(type) : new PropertyType.ArrayOf(type, name.equals("set")));
    }

    private @Nullable Measured<PropertyType> struct(Fields fields, int depth) {
        boolean flatten = fields.flag("flatten", false);
        if (fields.optional("schema") == null) {
            fields.required("properties");
            Measured<Map<String, Property>> own = properties(fields, depth);
            return own.inside(new PropertyType.Struct(own.value(), flatten));
        }
        fields.forbid("properties", "A struct takes 'schema' or 'properties', not both.");
        Value target = entries.get(fields.reference("schema", "schema", entries.keySet()));
        if (target == null) {
            return null;
        }
        if (unfinished.contains(target.key())) {
            String circle = Stream.concat(
                            unfinished.stream().dropWhile(name -> !name.equals(target.key())), Stream.of(target.key()))
                    .map(Text::quote)
                    .collect(Collectors.joining(" > "));
            fields.at("schema").problem("This struct contains itself: " + circle + ". Use a ref to break the cycle.");
            return null;
        }
        Measured<Schema> shared = schema(target, depth);
        if (shared == null || sharing.isSpent() || tooDeep(fields, depth + shared.depth())) {
            return null;
        }
        if (!sharing.take(shared.size())) {
            fields.at("schema").problem("Written out, the shared structs would add more than 64 MiB. Use fewer.");
            return null;
        }
        return shared.inside(new PropertyType.Struct(shared.value().properties(), flatten));
    }

    private static boolean tooDeep(Fields fields, int depth) {
        if (depth > DEEPEST) {
            fields.at("type").problem(Node.TOO_DEEP);
        }
        return depth > DEEPEST;
    }

    private static Map<String, PropertyType> simpleTypes() {
        Map<String, PropertyType> types = new LinkedHashMap<>();
        for (PropertyType scalar : PropertyType.Scalar.values()) {
            types.put(scalar.label(), scalar);
        }
        types.put("any", new PropertyType.Any());
        return types;
    }

    private static List<String> typeNames() {
        List<String> names = new ArrayList<>(SIMPLE_TYPES.keySet());
        names.addAll(List.of("array", "set", "map", "ref", "struct"));
        return List.copyOf(names);
    }
}
