package dev.waybill.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.access.Rights;
import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Executor;
import dev.waybill.core.registry.Grant;
import dev.waybill.core.registry.Registry;
import dev.waybill.core.registry.Schema;
import graphql.GraphQLContext;
import graphql.TypeResolutionEnvironment;
import graphql.schema.Coercing;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLObjectType;
import graphql.schema.GraphQLScalarType;
import graphql.schema.GraphQLSchema;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaGenerator;
import graphql.schema.idl.SchemaParser;
import graphql.schema.idl.TypeRuntimeWiring;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins {@code registry.graphqls} to the registry. A field that is not wired here is read from a map. */
final class RegistrySchema {
    private static final GraphQLScalarType OBJECT = GraphQLScalarType.newScalar()
            .name("Object")
            .coercing(new Coercing<Object, Object>() {
                @Override
                public Object serialize(Object value, GraphQLContext context, Locale locale) {
                    Budget.of(context).spend(((Map<?, ?>) value).size());
                    return value;
                }
            })
            .build();

    private RegistrySchema() {}

    static GraphQLSchema build() {
        RuntimeWiring wiring = RuntimeWiring.newRuntimeWiring()
                .scalar(OBJECT)
                .type("Query", RegistrySchema::wireQuery)
                .type("Dataset", RegistrySchema::wireDataset)
                .type("Schema", RegistrySchema::wireSchema)
                .type("Location", type -> type.typeResolver(RegistrySchema::locationType))
                .type("SnowflakeLocation", type -> type.dataFetcher("warehouseChoice", RegistrySchema::warehouseChoice))
                .build();
        InputStream definition = requireNonNull(RegistrySchema.class.getResourceAsStream("registry.graphqls"));
        return new SchemaGenerator()
                .makeExecutableSchema(new SchemaParser().parse(new InputStreamReader(definition, UTF_8)), wiring);
    }

    private static TypeRuntimeWiring.Builder wireQuery(TypeRuntimeWiring.Builder type) {
        return type.dataFetcher("environment", from(Viewer.class, RegistrySchema::environment))
                .dataFetcher(
                        "caller",
                        from(
                                Viewer.class,
                                viewer -> Map.of("name", viewer.caller().name(), "groups", viewer.groups())))
                .dataFetcher("dataset", field -> viewer(field).dataset(text(field, "id")))
                .dataFetcher("datasets", RegistrySchema::datasets);
    }

    private static TypeRuntimeWiring.Builder wireDataset(TypeRuntimeWiring.Builder type) {
        return type.dataFetcher("id", ofDataset(Dataset::id))
                .dataFetcher("alias", ofDataset(Dataset::alias))
                .dataFetcher("location", ofDataset(dataset -> Locations.describe(dataset.location())))
                .dataFetcher("namespace", ofDataset(Dataset::namespace))
                .dataFetcher("naming", ofDataset(dataset -> dataset.naming().label()))
                .dataFetcher(
                        "format",
                        ofPart(Dataset::storage, storage -> storage.format().label()))
                .dataFetcher(
                        "root",
                        ofPart(Dataset::storage, storage -> storage.root().toString()))
                .dataFetcher(
                        "deleteMode",
                        ofPart(Dataset::tables, tables -> tables.deleteMode().name()))
                .dataFetcher(
                        "anyStorage",
                        ofPart(Dataset::tables, tables -> tables.anyStorage().label()))
                .dataFetcher(
                        "schemas",
                        ofDataset(dataset -> dataset.schemas().values().stream()
                                .map(schema -> new DatasetSchema(dataset, schema))
                                .toList()))
                .dataFetcher("schema", RegistrySchema::schema)
                .dataFetcher("grants", RegistrySchema::grants);
    }

    private static TypeRuntimeWiring.Builder wireSchema(TypeRuntimeWiring.Builder type) {
        return type.dataFetcher(
                        "name",
                        from(DatasetSchema.class, named -> named.schema().name()))
                .dataFetcher(
                        "kind",
                        from(DatasetSchema.class, named -> named.schema().kind().label()))
                .dataFetcher(
                        "versioned",
                        from(DatasetSchema.class, named -> named.schema().versioned()))
                .dataFetcher("deployedName", from(DatasetSchema.class, DatasetSchema::deployedName))
                .dataFetcher(
                        "historyName",
                        from(DatasetSchema.class, named -> named.layout().historyTable()))
                .dataFetcher("columns", from(DatasetSchema.class, DatasetSchema::columns))
                .dataFetcher(
                        "properties",
                        field -> source(field, DatasetSchema.class).properties(budget(field)));
    }

    private static @Nullable GraphQLObjectType locationType(TypeResolutionEnvironment location) {
        Map<String, Object> fields = requireNonNull(location.getObject());
        return location.getSchema().getObjectType(String.valueOf(fields.get(Locations.TYPE_NAME)));
    }

    private static Map<String, Object> environment(Viewer viewer) {
        Registry registry = viewer.access().registry();
        return new Fields()
                .with("id", registry.environment().id())
                .with("revision", registry.revision())
                .withText("resolutionTtl", registry.environment().resolutionTtl())
                .with("publicUrl", registry.environment().publicUrl())
                .map();
    }

    private static Map<String, Object> datasets(DataFetchingEnvironment field) {
        budget(field).spend(Budget.SEARCH);
        int size = requireNonNullElse(field.getArgument("first"), 100);
        Viewer.Page page = viewer(field).datasets(text(field, "search"), text(field, "after"), size);
        return new Fields()
                .with("items", page.items())
                .with("next", page.next())
                .map();
    }

    private static @Nullable DatasetSchema schema(DataFetchingEnvironment field) {
        Dataset dataset = source(field, Rights.class).dataset();
        Schema schema = dataset.schemas().get(text(field, "name"));
        return schema == null ? null : new DatasetSchema(dataset, schema);
    }

    /** Whom else a grant names, and on which other datasets, is left out. */
    private static List<Map<String, Object>> grants(DataFetchingEnvironment field) {
        List<Grant> grants = source(field, Rights.class).grants();
        grants.forEach(grant -> budget(field)
                .spend(grant.paths().size()
                        + (grant.tables() == null ? 0 : grant.tables().size())));
        return grants.stream()
                .filter(grant -> !grant.actions().isEmpty())
                .map(grant -> new Fields()
                        .with("actions", texts(new TreeSet<>(grant.actions())))
                        .with("paths", texts(grant.paths()))
                        .with("tables", grant.tables() == null ? null : texts(grant.tables()))
                        .map())
                .distinct()
                .toList();
    }

    private static @Nullable Map<String, Object> warehouseChoice(DataFetchingEnvironment field) {
        Executor executor = viewer(field).access().registry().executors().get(text(field, "executorId"));
        return executor == null ? null : Locations.warehouseChoice(executor);
    }

    private static List<String> texts(Collection<?> values) {
        return values.stream().map(Object::toString).toList();
    }

    /** Reads one field of an object. */
    private interface Getter<T, V> {
        @Nullable
        V get(T source);
    }

    private static <T> DataFetcher<?> from(Class<T> type, Getter<T, Object> getter) {
        return field -> getter.get(source(field, type));
    }

    private static DataFetcher<?> ofDataset(Getter<Dataset, Object> getter) {
        return from(Rights.class, rights -> getter.get(rights.dataset()));
    }

    /** A field of the settings that only some datasets have. */
    private static <T> DataFetcher<?> ofPart(Getter<Dataset, T> part, Function<T, String> getter) {
        return ofDataset(dataset -> Optional.ofNullable(part.get(dataset)).map(getter));
    }

    private static <T> T source(DataFetchingEnvironment field, Class<T> type) {
        return type.cast(requireNonNull(field.getSource()));
    }

    private static Viewer viewer(DataFetchingEnvironment field) {
        return requireNonNull(field.getRoot());
    }

    private static Budget budget(DataFetchingEnvironment field) {
        return Budget.of(field.getGraphQlContext());
    }

    private static String text(DataFetchingEnvironment field, String argument) {
        return requireNonNullElse(field.getArgument(argument), "");
    }
}
