package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Naming;
import dev.waybill.core.registry.Schema;
import dev.waybill.core.registry.StoragePath;
import dev.waybill.protocol.AnyStorage;
import dev.waybill.protocol.Arn;
import dev.waybill.protocol.DeleteMode;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Text;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads datasets. Which keys one takes depends on its location's type. */
final class DatasetReader {
    private static final Map<String, Naming> NAMINGS = Value.choices(Naming.values());
    private static final Map<String, DeleteMode> DELETE_MODES = Value.choices(DeleteMode.values());
    private static final Map<String, AnyStorage> ANY_STORAGES = Value.choices(AnyStorage.values());
    private static final Map<String, Dataset.Format> FORMATS = Value.choices(Dataset.Format.values());

    private final Section<Location> locations;
    private final Section<Schema> schemas;
    private final PhysicalNames names;
    private final Map<String, String> aliasOwners = new HashMap<>();

    // Many datasets list the same schemas, and share one map of them.
    private final Map<List<Schema>, Map<String, Schema>> schemaMaps = new HashMap<>();

    DatasetReader(Section<Location> locations, Section<Schema> schemas, PhysicalNames names) {
        this.locations = locations;
        this.schemas = schemas;
        this.names = names;
    }

    Section<Dataset> read(Map<String, Value> entries) {
        Section<Dataset> datasets = Section.of(entries, Form.ID, entry -> dataset(entry, entries.keySet()));
        new Overlaps(entries).check(datasets.read().values());
        return datasets;
    }

    private @Nullable Dataset dataset(Value entry, Set<String> ids) {
        try (Fields fields = entry.fields()) {
            String id = entry.key();
            Location location = locations.named(fields, "location");
            String alias = alias(fields, id, ids);
            String namespace = fields.text("namespace", Form.NAME);
            Naming naming = requireNonNullElse(
                    fields.choice("naming", NAMINGS),
                    location instanceof Location.Snowflake ? Naming.UPPER_SNAKE : Naming.SNAKE_CASE);
            Map<String, Schema> listed = listedSchemas(fields);
            List<Arn> readers = fields.roles("directReadPrincipals");
            List<Arn> writers = fields.roles("directWritePrincipals");
            Dataset.TableSettings tables = tableSettings(fields, location);
            Dataset.Storage storage = storage(fields, location, id);
            if (location == null || (location instanceof Location.ObjectStore && storage == null)) {
                return null;
            }
            String physical = namespace == null ? naming.apply(id) : namespace;
            Dataset dataset =
                    new Dataset(id, alias, location, physical, naming, listed, readers, writers, tables, storage);
            NameRules rules = NameRules.of(location);
            rules.check(NameRules.Use.NAMESPACE, physical, fields.at("namespace"));
            names.check(dataset, rules);
            return dataset;
        }
    }

    private @Nullable String alias(Fields fields, String id, Set<String> ids) {
        String alias = fields.text("alias", Form.ID);
        if (alias == null || alias.equals(id)) {
            return alias;
        }
        String owner = aliasOwners.putIfAbsent(alias, id);
        if (ids.contains(alias) || owner != null) {
            fields.at("alias")
                    .problem("The alias " + Text.quote(alias) + " is already "
                            + (owner == null ? "another dataset's id" : "the alias of " + Text.quote(owner))
                            + ". Choose another.");
        }
        return alias;
    }

    private Map<String, Schema> listedSchemas(Fields fields) {
        Map<String, Schema> listed = new LinkedHashMap<>();
        for (Value item : fields.items("schemas")) {
            Schema schema = schemas.read().get(item.reference("schema", schemas.ids()));
            if (schema != null && listed.put(schema.name(), schema) != null) {
                item.problem(Text.quote(schema.name()) + " is listed twice. Keep one.");
            }
        }
        Map<String, Schema> own = Collections.unmodifiableMap(listed);
        return requireNonNullElse(schemaMaps.putIfAbsent(List.copyOf(listed.values()), own), own);
    }

    private static Dataset.@Nullable TableSettings tableSettings(Fields fields, @Nullable Location location) {
        if (location != null && !(location instanceof Location.S3Tables)) {
            fields.forbid("deleteMode", "This applies on S3 Tables only.");
            fields.forbid("anyStorage", "This applies on S3 Tables only.");
            return null;
        }
        return new Dataset.TableSettings(
                requireNonNullElse(fields.choice("deleteMode", DELETE_MODES), DeleteMode.MERGE_ON_READ),
                requireNonNullElse(fields.choice("anyStorage", ANY_STORAGES), AnyStorage.JSON_TEXT));
    }

    private static Dataset.@Nullable Storage storage(Fields fields, @Nullable Location location, String id) {
        if (location instanceof Location.ObjectStore store) {
            Dataset.Format format = fields.choice(fields.required("format"), FORMATS);
            StoragePath root = root(fields, store.uri(), id);
            return format == null || root == null ? null : new Dataset.Storage(format, root);
        }
        if (location == null) {
            fields.choice("format", FORMATS);
            fields.text("path", Form.ANY);
        } else {
            fields.forbid("format", "This applies on s3, gcs and azure locations only.");
            fields.forbid("path", "This applies on s3, gcs and azure locations only.");
        }
        return null;
    }

    private static @Nullable StoragePath root(Fields fields, StoragePath uri, String id) {
        String path = fields.optional("path") == null ? id : fields.text("path", Form.ANY);
        try {
            StoragePath root = path == null ? null : uri.resolve(path);
            if (root != null && !uri.contains(root)) {
                throw Refusal.invalid("This lies outside the location's " + uri + ". Give a path relative to that.");
            }
            return root;
        } catch (Refusal refusal) {
            fields.at("path").problem(refusal.getMessage());
            return null;
        }
    }
}
