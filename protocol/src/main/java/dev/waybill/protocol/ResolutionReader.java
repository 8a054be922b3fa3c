package dev.waybill.protocol;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a resolution from its wire form. Unknown fields and routes are passed over, so servers can add more. */
final class ResolutionReader {
    private ResolutionReader() {}

    static Resolution read(byte[] body) {
        JsonObject answer;
        try {
            answer = Json.readAnswer(body);
            if (!answer.text("outcome").equals("ERROR")) {
                return resolution(answer);
            }
        } catch (Refusal | DateTimeParseException unreadable) {
            throw new Refusal(
                    ErrorKind.INTERNAL,
                    "The reply is not a Locator's answer. " + unreadable.getMessage()
                            + " Check the address, or upgrade this client.");
        }
        throw Refusal.fromEnvelope(answer);
    }

    private static Resolution resolution(JsonObject answer) {
        JsonObject schema = answer.optionalObject("schema");
        JsonObject explanation = answer.optionalObject("explanation");
        return new Resolution(
                answer.text("datasetId"),
                answer.optionalText("datasetAlias"),
                answer.constant("locationType", LocationType.class),
                target(answer),
                credential(answer.object("credential")),
                answer.textMap("connectionProperties"),
                schema == null ? null : schema(schema),
                answer.objects("notices").stream()
                        .map(notice -> new Notice(notice.text("kind"), notice.text("message")))
                        .toList(),
                Instant.parse(answer.text("expiresAt")),
                explanation == null ? null : explanation(explanation));
    }

    private static Target target(JsonObject answer) {
        JsonObject target = answer.object("target");
        return switch (target.constant("kind", Target.Kind.class)) {
            case JDBC -> jdbc(answer);
            case ICEBERG_CATALOG -> catalog(target);
            case OBJECT_STORE -> new Target.ObjectStore(target.text("uri"), target.textMap("properties"));
            case ICEBERG_REST -> new Target.IcebergRest(target.textMap("properties"));
        };
    }

    private static Target jdbc(JsonObject answer) {
        JsonObject endpoint = answer.optionalObject("canonicalEndpoint");
        return new Target.Jdbc(
                answer.text("underlyingUrl"),
                answer.text("driverClassName"),
                endpoint == null ? null : new Endpoint(endpoint.text("host"), (int) endpoint.number("port", 0)),
                answer.constant("reachability", Reachability.class),
                answer.optionalText("bastionInstanceId"));
    }

    private static Target catalog(JsonObject target) {
        JsonObject table = target.object("table");
        List<Target.Route> routes = new ArrayList<>();
        for (JsonObject route : target.objects("routes")) {
            for (Target.RouteKind kind : Target.RouteKind.values()) {
                if (kind.name().equals(route.text("kind"))) {
                    routes.add(new Target.Route(kind, route.text("warehouse"), route.textMap("properties")));
                }
            }
        }
        return new Target.IcebergCatalog(
                new Target.TableName(
                        table.text("namespace"), table.optionalText("name"), table.optionalText("historyName")),
                List.copyOf(routes),
                target.flag("readOnly", true),
                target.text("tableBucketArn"),
                target.constant("deleteMode", DeleteMode.class));
    }

    private static Credential credential(JsonObject credential) {
        return switch (credential.constant("kind", Credential.Kind.class)) {
            case RDS_IAM_TOKEN -> new Credential.RdsIamToken();
            case SECRETS_MANAGER -> new Credential.SecretsManager(credential.text("secretArn"));
            case CALLER_IDENTITY -> new Credential.CallerIdentity();
            case WORKLOAD_IDENTITY ->
                new Credential.WorkloadIdentity(credential.constant("provider", Credential.Provider.class));
            case VENDED -> new Credential.Vended(credential.text("endpoint"));
        };
    }

    private static ResolvedSchema schema(JsonObject schema) {
        return new ResolvedSchema(
                schema.text("name"),
                schemaKind(schema),
                schema.text("namespace"),
                schema.text("deployedName"),
                new Columns(members(schema)));
    }

    private static SchemaKind schemaKind(JsonObject schema) {
        return schema.constant("kind", SchemaKind.class);
    }

    private static Map<String, Member> members(JsonObject parent) {
        return parent.map("members", (members, name) -> member(members.object(name)));
    }

    private static Member member(JsonObject member) {
        JsonObject structure = member.optionalObject("structure");
        return switch (member.text("kind")) {
            case "column" ->
                new Member.Column(
                        member.text("column"), member.text("type"), structure == null ? null : structure(structure));
            case "ref" -> new Member.Ref(member.text("column"), member.text("schema"));
            case "group" -> new Member.Group(members(member));
            default -> throw unknownKind(member);
        };
    }

    private static Structure structure(JsonObject structure) {
        return switch (structure.text("kind")) {
            case "struct" -> new Structure.Struct(structure.map("fields", (all, name) -> field(all.object(name))));
            case "array" -> new Structure.ArrayOf(structure(structure.object("element")));
            case "map" -> new Structure.MapOf(structure(structure.object("value")));
            case "scalar" -> new Structure.Scalar();
            case "any" -> new Structure.Any(structure.constant("storage", AnyStorage.class));
            default -> throw unknownKind(structure);
        };
    }

    private static Structure.Field field(JsonObject field) {
        return new Structure.Field(field.text("name"), structure(field.object("structure")));
    }

    private static Explanation explanation(JsonObject explanation) {
        return new Explanation(
                explanation.texts("reasons"),
                explanation.objects("schemas").stream()
                        .map(schema -> new SchemaSummary(
                                schema.text("name"), schemaKind(schema), schema.flag("versioned", false)))
                        .toList(),
                explanation.textMap("settings"));
    }

    private static Refusal unknownKind(JsonObject object) {
        return Refusal.invalid("The kind " + Text.quote(object.text("kind")) + " is unknown.");
    }
}
