package dev.waybill.core.registry;

import static java.util.Objects.requireNonNull;

import dev.waybill.protocol.AnyStorage;
import dev.waybill.protocol.Columns;
import dev.waybill.protocol.Member;
import dev.waybill.protocol.SchemaKind;
import dev.waybill.protocol.Structure;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the tables, columns and nested keys under which a schema is stored. */
record SchemaMapper(Naming naming, @Nullable AnyStorage anyStorage) {
    private static final Structure SCALAR = new Structure.Scalar();

    Schema.Layout layout(Schema schema) {
        String table = physical(schema.name().substring(schema.name().lastIndexOf('.') + 1), schema.table());
        Map<String, Property> properties = new LinkedHashMap<>();
        if (schema.kind() == SchemaKind.OBJECT) {
            properties.putAll(identity());
        }
        properties.putAll(schema.properties());
        if (schema.kind() == SchemaKind.OBJECT) {
            properties.put(Columns.TOMBSTONE, new Property(PropertyType.Scalar.BOOLEAN, null));
        }
        return new Schema.Layout(
                table,
                schema.versioned() ? naming.withSuffix(table, "history") : null,
                new Columns(members("", properties)));
    }

    /** What identifies one version of an object. */
    private static Map<String, Property> identity() {
        Map<String, Property> identity = new LinkedHashMap<>();
        identity.put("id", new Property(PropertyType.Scalar.STRING, null));
        identity.put("version", new Property(PropertyType.Scalar.LONG, null));
        return identity;
    }

    private Map<String, Member> members(String prefix, Map<String, Property> properties) {
        Map<String, Member> members = new LinkedHashMap<>();
        for (Map.Entry<String, Property> entry : properties.entrySet()) {
            members.put(entry.getKey(), member(prefix, entry.getKey(), entry.getValue()));
        }
        return Collections.unmodifiableMap(members);
    }

    private Member member(String prefix, String name, Property property) {
        PropertyType type = property.type();
        // An explicit name is the whole name, also inside a group, so that any existing column can be mapped.
        String column = property.column() != null ? property.column() : prefix + naming.apply(name);
        if (type instanceof PropertyType.Struct struct && struct.flatten()) {
            return new Member.Group(members(column + "_", struct.properties()));
        }
        if (type instanceof PropertyType.Ref ref) {
            return new Member.Ref(property.column() == null ? naming.withSuffix(column, "id") : column, ref.schema());
        }
        boolean described = anyStorage != null && !(type instanceof PropertyType.Scalar);
        return new Member.Column(column, type.label(), described ? structure(type) : null);
    }

    private Structure structure(PropertyType type) {
        if (type instanceof PropertyType.Struct struct) {
            return struct(struct.properties());
        } else if (type instanceof PropertyType.Ref) {
            return struct(identity());
        } else if (type instanceof PropertyType.ArrayOf array) {
            return new Structure.ArrayOf(structure(array.element()));
        } else if (type instanceof PropertyType.MapOf map) {
            return new Structure.MapOf(structure(map.value()));
        }
        return type instanceof PropertyType.Any ? new Structure.Any(requireNonNull(anyStorage)) : SCALAR;
    }

    private Structure struct(Map<String, Property> properties) {
        Map<String, Structure.Field> fields = new LinkedHashMap<>();
        for (Map.Entry<String, Property> entry : properties.entrySet()) {
            String name = entry.getKey();
            Property property = entry.getValue();
            fields.put(name, new Structure.Field(physical(name, property.column()), structure(property.type())));
        }
        return new Structure.Struct(Collections.unmodifiableMap(fields));
    }

    private String physical(String logical, @Nullable String explicit) {
        return explicit != null ? explicit : naming.apply(logical);
    }
}
