package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.manifest.NameRules.Use;
import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Property;
import dev.waybill.core.registry.PropertyType;
import dev.waybill.core.registry.Schema;
import dev.waybill.protocol.Member;
import dev.waybill.protocol.SchemaKind;
import dev.waybill.protocol.Structure;
import dev.waybill.protocol.Text;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the names under which a dataset's schemas are stored: the engine must take each, and no two may be one. */
final class PhysicalNames {
    private final SchemaReader schemas;

    // A schema has one layout for each way of naming it, however many datasets list it.
    private final Map<NameRules, Set<Schema.Layout>> checked = new EnumMap<>(NameRules.class);

    PhysicalNames(SchemaReader schemas) {
        this.schemas = schemas;
        for (NameRules rules : NameRules.values()) {
            checked.put(rules, Collections.newSetFromMap(new IdentityHashMap<>()));
        }
    }

    void check(Dataset dataset, NameRules rules) {
        Set<Schema.Layout> layouts = requireNonNull(checked.get(rules));
        for (Schema schema : dataset.schemas().values()) {
            if (schema.kind().deployed() && layouts.add(dataset.layout(schema))) {
                check(schema, dataset.layout(schema), rules);
            }
        }
    }

    private void check(Schema schema, Schema.Layout layout, NameRules rules) {
        Value at = schemas.placeOf(schema);
        rules.check(Use.TABLE, layout.table(), at);
        if (layout.historyTable() != null) {
            rules.check(Use.TABLE, layout.historyTable(), at);
        }
        Scope columns = new Scope(rules, schema.kind() == SchemaKind.VIEW ? Use.FIELD : Use.COLUMN, schema);
        checkMembers(columns, "", layout.columns().members(), schema.properties());
    }

    private void checkMembers(Scope scope, String prefix, Map<String, Member> members, Map<String, Property> declared) {
        for (Map.Entry<String, Member> entry : members.entrySet()) {
            String name = entry.getKey();
            Member member = entry.getValue();
            Property property = declared.get(name);
            if (member instanceof Member.Group group) {
                checkMembers(scope, prefix + name + ".", group.members(), propertiesOf(property));
            } else if (member instanceof Member.Ref ref) {
                scope.claim(ref.column(), prefix + name, property);
            } else if (member instanceof Member.Column column) {
                scope.claim(column.column(), prefix + name, property);
                if (property != null && column.structure() != null) {
                    checkNested(scope, prefix + name, column.structure(), property.type());
                }
            }
        }
    }

    private void checkNested(Scope outer, String path, Structure structure, PropertyType type) {
        if (structure instanceof Structure.ArrayOf array && type instanceof PropertyType.ArrayOf declared) {
            checkNested(outer, path, array.element(), declared.element());
        } else if (structure instanceof Structure.MapOf map && type instanceof PropertyType.MapOf declared) {
            checkNested(outer, path, map.value(), declared.value());
        } else if (structure instanceof Structure.Struct struct && type instanceof PropertyType.Struct declared) {
            Scope keys = new Scope(outer.rules, Use.FIELD, outer.schema);
            for (Map.Entry<String, Structure.Field> entry : struct.fields().entrySet()) {
                String name = entry.getKey();
                Structure.Field field = entry.getValue();
                Property property = requireNonNull(declared.properties().get(name));
                keys.claim(field.name(), path + "." + name, property);
                checkNested(keys, path + "." + name, field.structure(), property.type());
            }
        }
    }

    private static Map<String, Property> propertiesOf(@Nullable Property group) {
        return ((PropertyType.Struct) requireNonNull(group).type()).properties();
    }

    private record Claim(String path, @Nullable Value at) {}

    /** One table's columns, or one struct's keys. */
    private final class Scope {
        private final NameRules rules;
        private final Use use;
        private final Schema schema;
        private final Map<String, Claim> claims = new HashMap<>();
        private final Set<String> paths = new HashSet<>();

        Scope(NameRules rules, Use use, Schema schema) {
            this.rules = rules;
            this.use = use;
            this.schema = schema;
        }

        void claim(String physical, String path, @Nullable Property property) {
            Claim claim = new Claim(path, schemas.placeOf(property));
            Claim first = claims.putIfAbsent(rules.identity(use, physical), claim);
            // An object's own members are declared nowhere, so a clash with one is the other property's problem.
            Value declared = claim.at() == null && first != null ? first.at() : claim.at();
            Value at = requireNonNullElse(declared, schemas.placeOf(schema));
            rules.check(use, physical, at);
            if (first != null) {
                at.problem("In " + Text.quote(schema.name()) + ", " + Text.quote(first.path()) + " and "
                        + Text.quote(path) + " have the same physical name, " + Text.quote(physical)
                        + ". Give one of them another 'column'.");
            } else if (!paths.add(path)) {
                at.problem("In " + Text.quote(schema.name()) + ", two properties have the path " + Text.quote(path)
                        + ". Rename one.");
            }
        }
    }
}
