package dev.waybill.cli;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.client.Dialect;
import dev.waybill.core.registry.Naming;
import dev.waybill.protocol.Columns;
import dev.waybill.protocol.SchemaKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.representer.StandardRepresenter;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A manifest for one location, with a dataset for each namespace. Tables and columns keep their real names. */
final class Draft {
    private static final Set<String> DEFAULT_NAMESPACES = Set.of("public", "main", "dbo");
    private static final Set<String> OBJECT_MEMBERS = Set.of("id", "version", Columns.TOMBSTONE);
    // With a dot and a number, the two parts of a schema's name stay within a manifest's 255 characters.
    private static final int LONGEST_PART = 120;

    private final String environmentId;
    private final String locationId;
    private final Map<String, Object> location;
    private final Dialect dialect;
    private final Map<String, Object> datasets = new LinkedHashMap<>();
    private final Map<String, Object> schemas = new LinkedHashMap<>();

    Draft(String environmentId, Origin origin, List<Survey.Table> tables) {
        this.environmentId = environmentId;
        this.locationId = id(origin.name());
        this.location = origin.location();
        this.dialect = origin.dialect();
        tables.stream()
                .collect(Collectors.groupingBy(Survey.Table::namespace, TreeMap::new, Collectors.toList()))
                .forEach(this::addDataset);
    }

    private void addDataset(String namespace, List<Survey.Table> tables) {
        // A default namespace says nothing, so its dataset is named for the location.
        String id = unused(DEFAULT_NAMESPACES.contains(namespace) ? locationId : id(namespace), datasets.keySet());
        Set<String> histories = histories(tables);
        List<String> listed = new ArrayList<>();
        for (Survey.Table table : tables) {
            if (!histories.contains(table.name())) {
                String name = unused(id + "." + cut(table.name()).strip(), schemas.keySet());
                schemas.put(name, schema(name, table, histories.contains(historyOf(table))));
                listed.add(name);
            }
        }
        datasets.put(
                id,
                inOrder(
                        "location",
                        locationId,
                        "namespace",
                        namespace,
                        "naming",
                        Naming.AS_IS.label(),
                        "schemas",
                        listed));
    }

    String toYaml() {
        DumpSettings settings = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .setSplitLines(false)
                .build();
        StandardRepresenter quoting = new StandardRepresenter(settings) {
            // A no-break space outside quotes looks like a slip.
            @Override
            protected Node representScalar(Tag tag, String value, ScalarStyle style) {
                return super.representScalar(tag, value, value.contains("\u00a0") ? ScalarStyle.DOUBLE_QUOTED : style);
            }
        };
        return new Dump(settings, quoting)
                .dumpToString(inOrder(
                        "version",
                        1,
                        "environment",
                        Map.of("id", environmentId),
                        "locations",
                        Map.of(locationId, location),
                        "datasets",
                        datasets,
                        "schemas",
                        schemas));
    }

    /** Keys and values in turn. A null value leaves its key out. */
    static Map<String, Object> inOrder(@Nullable Object... entries) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int at = 0; at < entries.length; at += 2) {
            Object value = entries[at + 1];
            if (value != null) {
                map.put(String.valueOf(entries[at]), value);
            }
        }
        return map;
    }

    private Map<String, Object> schema(String name, Survey.Table table, boolean versioned) {
        boolean object = isObject(table);
        Map<String, Object> properties = new LinkedHashMap<>();
        for (RealColumn column : table.columns()) {
            if (!object || !OBJECT_MEMBERS.contains(column.name())) {
                properties.put(column.name(), column.isArray() ? type(column) : scalar(column));
            }
        }
        return inOrder(
                "kind",
                (object ? SchemaKind.OBJECT : table.isView() ? SchemaKind.VIEW : SchemaKind.RECORD).label(),
                "table",
                name.substring(name.lastIndexOf('.') + 1).equals(table.name()) ? null : table.name(),
                "versioned",
                versioned ? true : null,
                "properties",
                properties);
    }

    private Map<String, Object> type(RealColumn column) {
        return column.isArray() ? inOrder("type", "array", "element", scalar(column)) : inOrder("type", scalar(column));
    }

    private String scalar(RealColumn column) {
        // Every database can give a value as text, and every integer in SQLite has 64 bits.
        String scalar = requireNonNullElse(column.scalar(), "string");
        return dialect == Dialect.SQLITE && scalar.equals("int") ? "long" : scalar;
    }

    /** Read as a record, such a table would show its deleted rows. */
    private static boolean isObject(Survey.Table table) {
        return !table.isView() && columnNames(table).containsAll(OBJECT_MEMBERS);
    }

    /** The tables come sorted by name, so each is met before its history. */
    private static Set<String> histories(List<Survey.Table> tables) {
        Map<String, Set<String>> columns =
                tables.stream().collect(Collectors.toMap(Survey.Table::name, Draft::columnNames));
        Set<String> histories = new HashSet<>();
        for (Survey.Table table : tables) {
            if (isObject(table)
                    && !histories.contains(table.name())
                    && columnNames(table).equals(columns.get(historyOf(table)))) {
                histories.add(historyOf(table));
            }
        }
        return histories;
    }

    private static String historyOf(Survey.Table table) {
        return Naming.AS_IS.withSuffix(table.name(), "history");
    }

    private static Set<String> columnNames(Survey.Table table) {
        return table.columns().stream().map(RealColumn::name).collect(Collectors.toSet());
    }

    private static String id(String name) {
        String id = cut(name).replaceAll("[^\\p{L}\\p{M}\\p{N}_-]+", "-").replaceAll("^-+|-+$", "");
        return id.isEmpty() ? "data" : id;
    }

    private static String cut(String name) {
        return name.substring(
                0, name.offsetByCodePoints(0, Math.min(LONGEST_PART, name.codePointCount(0, name.length()))));
    }

    private static String unused(String wanted, Set<String> taken) {
        String name = wanted;
        for (int number = 2; taken.contains(name); number++) {
            name = wanted + "-" + number;
        }
        return name;
    }
}
