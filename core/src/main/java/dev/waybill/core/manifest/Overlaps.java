package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.manifest.NameRules.Use;
import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Schema;
import dev.waybill.core.registry.StoragePath;
import dev.waybill.protocol.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds a table or a folder that is claimed twice. A grant on one dataset would then reach into another. */
final class Overlaps {
    private record Owner(Dataset dataset, Schema schema) {}

    /** A folder sorts directly before everything inside it. */
    private record Root(StoragePath path, Dataset dataset) implements Comparable<Root> {
        @Override
        public int compareTo(Root other) {
            return path.compareTo(other.path);
        }
    }

    private final Map<String, Value> entries;

    Overlaps(Map<String, Value> entries) {
        this.entries = entries;
    }

    void check(Collection<Dataset> datasets) {
        Map<List<String>, List<Dataset>> byNamespace = new HashMap<>();
        List<Root> roots = new ArrayList<>();
        for (Dataset dataset : datasets) {
            if (dataset.storage() != null) {
                roots.add(new Root(dataset.storage().root(), dataset));
                checkTables(List.of(dataset));
            } else if (!dataset.schemas().isEmpty()) {
                byNamespace
                        .computeIfAbsent(namespaceOf(dataset), unused -> new ArrayList<>(1))
                        .add(dataset);
            }
        }
        for (List<Dataset> neighbours : byNamespace.values()) {
            checkTables(neighbours);
        }
        checkRoots(roots);
    }

    /** Two locations may name one database, so their ids do not tell namespaces apart. */
    private static List<String> namespaceOf(Dataset dataset) {
        Location location = dataset.location();
        NameRules rules = NameRules.of(location);
        String namespace = rules.hasNamespaces() ? rules.identity(Use.NAMESPACE, dataset.namespace()) : "";
        if (location instanceof Location.Aurora aurora) {
            String cluster = aurora.cluster().toLowerCase(Locale.ROOT);
            return List.of(aurora.region(), cluster, requireNonNullElse(aurora.database(), ""), namespace);
        }
        if (location instanceof Location.Snowflake snowflake) {
            return List.of(snowflake.account().toLowerCase(Locale.ROOT), snowflake.database(), namespace);
        }
        return location instanceof Location.Jdbc jdbc
                ? List.of(jdbc.url().text(), namespace)
                : List.of(((Location.S3Tables) location).tableBucketArn().toString(), namespace);
    }

    private void checkTables(List<Dataset> neighbours) {
        Map<String, Owner> owners = new HashMap<>();
        for (Dataset dataset : neighbours) {
            NameRules rules = NameRules.of(dataset.location());
            for (Schema schema : dataset.schemas().values()) {
                if (schema.kind().deployed()) {
                    Schema.Layout layout = dataset.layout(schema);
                    Owner owner = new Owner(dataset, schema);
                    if (claim(owners, rules, layout.table(), owner) && layout.historyTable() != null) {
                        claim(owners, rules, layout.historyTable(), owner);
                    }
                }
            }
        }
    }

    private boolean claim(Map<String, Owner> owners, NameRules rules, String table, Owner owner) {
        Owner first = owners.putIfAbsent(rules.identity(Use.TABLE, table), owner);
        if (first == null) {
            return true;
        }
        Dataset dataset = owner.dataset();
        String problem;
        if (first.dataset().id().equals(dataset.id())) {
            problem = "The schemas " + Text.quote(first.schema().name()) + " and "
                    + Text.quote(owner.schema().name()) + " have the same physical name, " + Text.quote(table)
                    + ". Give one of them another 'table'.";
        } else {
            problem = "This and " + describe(first.dataset()) + " both deploy the table "
                    + (rules.hasNamespaces()
                            ? Text.quote(dataset.namespace() + "." + table) + ". Give one of them another 'namespace'."
                            : Text.quote(table) + ", as SQLite has no namespaces. Give one of them another file.");
        }
        at(dataset).problem(problem);
        return false;
    }

    private void checkRoots(List<Root> roots) {
        Collections.sort(roots);
        Root outer = null;
        for (Root root : roots) {
            if (outer != null && outer.path().contains(root.path())) {
                at(root.dataset())
                        .problem("The root " + root.path() + " overlaps " + outer.path() + ", the root of "
                                + describe(outer.dataset()) + ". Give one of them another 'path'.");
            } else {
                outer = root;
            }
        }
    }

    private String describe(Dataset dataset) {
        return Text.quote(dataset.id()) + " (" + at(dataset).place() + ")";
    }

    private Value at(Dataset dataset) {
        return requireNonNull(entries.get(dataset.id()));
    }
}
