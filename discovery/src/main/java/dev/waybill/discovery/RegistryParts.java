package dev.waybill.discovery;

import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Engine;
import dev.waybill.core.registry.Executor;
import dev.waybill.core.registry.JdbcUrl;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Naming;
import dev.waybill.core.registry.Property;
import dev.waybill.core.registry.PropertyType;
import dev.waybill.core.registry.Schema;
import dev.waybill.core.registry.StoragePath;
import dev.waybill.core.registry.Topology;
import dev.waybill.protocol.AnyStorage;
import dev.waybill.protocol.Arn;
import dev.waybill.protocol.Credential;
import dev.waybill.protocol.DeleteMode;
import dev.waybill.protocol.JsonObject;
import dev.waybill.protocol.LocationType;
import dev.waybill.protocol.SchemaKind;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Rebuilds the registry's records from a GraphQL answer. What only the Vendor or the CDK would use stays empty. */
final class RegistryParts {
    private RegistryParts() {}

    static Dataset dataset(JsonObject json) {
        Map<String, Schema> schemas = new LinkedHashMap<>();
        Stream.concat(json.objects("schemas").stream(), Stream.ofNullable(json.optionalObject("schema")))
                .forEach(schema -> schemas.put(schema.text("name"), schema(schema)));
        return new Dataset(
                json.text("id"),
                json.optionalText("alias"),
                location(json.object("location")),
                json.text("namespace"),
                json.constant("naming", Naming.class),
                schemas,
                List.of(),
                List.of(),
                json.has("deleteMode")
                        ? new Dataset.TableSettings(
                                json.constant("deleteMode", DeleteMode.class),
                                json.constant("anyStorage", AnyStorage.class))
                        : null,
                json.has("root")
                        ? new Dataset.Storage(
                                json.constant("format", Dataset.Format.class), StoragePath.parse(json.text("root")))
                        : null);
    }

    static Executor executor(JsonObject json) {
        return new Executor(
                json.text("id"),
                json.optionalText("warehouse"),
                json.optionalText("role"),
                json.optionalText("secretArn"),
                json.has("workloadIdentity") ? json.constant("workloadIdentity", Credential.Provider.class) : null);
    }

    private static Location location(JsonObject json) {
        String id = json.text("id");
        return switch (json.constant("type", LocationType.class)) {
            case AURORA ->
                new Location.Aurora(
                        id,
                        json.constant("engine", Engine.class),
                        json.text("cluster"),
                        json.text("region"),
                        json.optionalText("database"),
                        Set.copyOf(json.texts("reachableFrom")),
                        json.has("topology") ? topology(json.object("topology")) : null);
            case SNOWFLAKE ->
                new Location.Snowflake(
                        id,
                        json.text("account"),
                        json.text("host"),
                        json.text("database"),
                        executor(json.object("executor")));
            case S3TABLES -> new Location.S3Tables(id, Arn.parse(json.text("tableBucketArn")));
            case JDBC ->
                new Location.Jdbc(
                        id,
                        JdbcUrl.of(json.text("url")),
                        json.has("readUrl") ? JdbcUrl.of(json.text("readUrl")) : null,
                        json.text("driver"),
                        json.optionalText("secretArn"),
                        json.optionalText("readSecretArn"),
                        json.textMap("properties"));
            case S3 ->
                new Location.S3(
                        id,
                        uri(json),
                        List.of(),
                        json.text("region"),
                        Arn.parse(json.text("roleArn")),
                        null,
                        null,
                        json.has("endpoint") ? URI.create(json.text("endpoint")) : null,
                        null,
                        json.flag("pathStyle", false),
                        List.of());
            case GCS -> new Location.Gcs(id, uri(json), List.of(), null, Map.of());
            case AZURE -> new Location.Azure(id, uri(json), List.of(), json.flag("hierarchical", false), null, null);
        };
    }

    private static StoragePath uri(JsonObject json) {
        return StoragePath.parse(json.text("uri"));
    }

    private static Topology topology(JsonObject json) {
        return new Topology(
                json.text("vpcId"),
                json.text("writerEndpoint"),
                json.text("readerEndpoint"),
                (int) json.number("port", 0),
                json.flag("public", false),
                Set.copyOf(json.texts("peeredVpcIds")),
                json.optionalText("bastionInstanceId"),
                json.objects("instances").stream()
                        .map(instance -> new Topology.Instance(
                                instance.text("host"),
                                instance.constant("role", Topology.Role.class),
                                instance.flag("available", false),
                                instance.textMap("tags")))
                        .toList(),
                json.objects("vpcEndpoints").stream()
                        .map(endpoint -> new Topology.VpcEndpoint(
                                endpoint.text("vpcId"), endpoint.text("fronts"), endpoint.text("host")))
                        .toList());
    }

    private static Schema schema(JsonObject json) {
        return new Schema(
                json.text("name"),
                json.constant("kind", SchemaKind.class),
                properties(json),
                json.optionalText("deployedName"),
                json.flag("versioned", false));
    }

    private static Map<String, Property> properties(JsonObject owner) {
        return owner.map("properties", (all, name) -> {
            JsonObject property = all.object(name);
            return new Property(type(property), property.optionalText("column"));
        });
    }

    private static PropertyType type(JsonObject json) {
        return switch (json.text("type")) {
            case "any" -> new PropertyType.Any();
            case "array" -> new PropertyType.ArrayOf(type(json.object("element")), false);
            case "set" -> new PropertyType.ArrayOf(type(json.object("element")), true);
            case "map" -> new PropertyType.MapOf(type(json.object("value")));
            case "ref" -> new PropertyType.Ref(json.text("schema"));
            case "struct" -> new PropertyType.Struct(properties(json), json.flag("flatten", false));
            default -> json.constant("type", PropertyType.Scalar.class);
        };
    }
}
