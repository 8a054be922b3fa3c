package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.registry.Executor;
import dev.waybill.core.registry.JdbcUrl;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.StoragePath;
import dev.waybill.protocol.Action;
import dev.waybill.protocol.Arn;
import dev.waybill.protocol.Credential;
import dev.waybill.protocol.LocationType;
import dev.waybill.protocol.Refusal;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads locations, and the executors that Snowflake locations name. */
final class LocationReader implements Section.Reader<Location> {
    private static final Map<String, LocationType> TYPES = Value.choices(LocationType.values());

    private final Section<Executor> executors;

    LocationReader(Section<Executor> executors) {
        this.executors = executors;
    }

    static Executor executor(Value entry) {
        try (Fields fields = entry.fields()) {
            return new Executor(
                    entry.key(),
                    fields.text("warehouse", Form.NAME),
                    fields.text("role", Form.NAME),
                    fields.text("secretArn", Form.SECRET_ARN),
                    fields.choice("workloadIdentity", Value.choices(Credential.Provider.values())));
        }
    }

    @Override
    public @Nullable Location readEntry(Value entry) {
        try (Fields fields = entry.fields()) {
            LocationType type = fields.choice(fields.required("type"), TYPES);
            if (type == null) {
                fields.allowOthers();
                return null;
            }
            String id = entry.key();
            return switch (type) {
                case AURORA -> AuroraReader.read(id, fields);
                case SNOWFLAKE -> snowflake(id, fields);
                case S3TABLES -> s3Tables(id, fields);
                case JDBC -> jdbc(id, fields);
                case S3 -> s3(id, fields);
                case GCS -> gcs(id, fields);
                case AZURE -> azure(id, fields);
            };
        }
    }

    private @Nullable Location snowflake(String id, Fields fields) {
        String account = fields.requiredText("account", Form.TOKEN);
        if (account.contains(".snowflakecomputing.")) {
            fields.at("account").problem("This is a host. Give the account alone, such as acme-prod.");
        }
        String database = fields.requiredText("database", Form.NAME);
        Executor executor = executors.named(fields, "executor");
        String host = requireNonNullElse(fields.text("host", Form.HOST), account + ".snowflakecomputing.com");
        return executor == null ? null : new Location.Snowflake(id, account, host, database, executor);
    }

    private static @Nullable Location s3Tables(String id, Fields fields) {
        Arn bucket = fields.arn(fields.required("tableBucketArn"), Form.TABLE_BUCKET_ARN);
        return bucket == null ? null : new Location.S3Tables(id, bucket);
    }

    private static @Nullable Location jdbc(String id, Fields fields) {
        JdbcUrl url = jdbcUrl(fields, fields.required("url"));
        JdbcUrl readUrl = jdbcUrl(fields, "readUrl");
        String driver = fields.requiredText("driver", Form.JAVA_CLASS);
        String secret = fields.text("secretArn", Form.SECRET_ARN);
        String readSecret = fields.text("readSecretArn", Form.SECRET_ARN);
        Map<String, String> properties = new LinkedHashMap<>();
        for (Value property : fields.entries("properties")) {
            if (JdbcSecrets.isIn(property.key())) {
                // Typed with '=', the secret is part of the key, which a problem at the property would repeat.
                fields.at("properties").problem("One of these holds a secret. Remove it, and name one in 'secretArn'.");
                continue;
            }
            String value = property.parsed(Form.ANY, text -> JdbcSecrets.property(property.key(), text));
            if (property.checkKey(Form.NAME) && value != null) {
                properties.put(property.key(), value);
            }
        }
        return url == null
                ? null
                : new Location.Jdbc(
                        id, url, readUrl, driver, secret, readSecret, Collections.unmodifiableMap(properties));
    }

    private static @Nullable JdbcUrl jdbcUrl(Fields fields, String key) {
        return fields.parsed(key, Form.JDBC_URL, JdbcSecrets::url);
    }

    private static @Nullable Location s3(String id, Fields fields) {
        Folders folders = Folders.read(fields, StoragePath.Scheme.S3, "s3://");
        String region = fields.requiredText("region", Form.REGION);
        URI endpoint = fields.baseUrl("endpoint");
        URI stsEndpoint = fields.baseUrl("stsEndpoint");
        // Other makers' stores spell a role's ARN in their own ways.
        Form roleForm = endpoint == null && stsEndpoint == null ? Form.ROLE_ARN : Form.ARN;
        Arn role = fields.arn(fields.required("roleArn"), roleForm);
        String externalId = fields.text("externalId", Form.EXTERNAL_ID);
        Arn key = fields.arn("kmsKeyArn", Form.KEY_ARN);
        boolean pathStyle = fields.flag("pathStyle", false);
        List<String> sessionTags = new ArrayList<>();
        for (Value item : fields.items("sessionTags")) {
            String tag = item.oneOf(Location.S3.SESSION_TAGS);
            if (tag != null) {
                sessionTags.add(tag);
            }
        }
        return folders == null || role == null
                ? null
                : new Location.S3(
                        id,
                        folders.uri,
                        folders.allowed,
                        region,
                        role,
                        externalId,
                        key,
                        endpoint,
                        stsEndpoint,
                        pathStyle,
                        List.copyOf(sessionTags));
    }

    private static @Nullable Location gcs(String id, Fields fields) {
        Folders folders = Folders.read(fields, StoragePath.Scheme.GCS, "gs://");
        String serviceAccount = fields.text("serviceAccount", Form.SERVICE_ACCOUNT);
        Map<Action, String> roles = new EnumMap<>(Action.class);
        Value customRoles = fields.optional("customRoles");
        if (customRoles != null) {
            try (Fields byAction = customRoles.fields()) {
                for (Action action : Action.values()) {
                    String role = byAction.text(action.name(), Form.GCS_ROLE);
                    if (role != null) {
                        roles.put(action, role);
                    }
                }
            }
        }
        return folders == null
                ? null
                : new Location.Gcs(
                        id, folders.uri, folders.allowed, serviceAccount, Collections.unmodifiableMap(roles));
    }

    private static @Nullable Location azure(String id, Fields fields) {
        Folders folders = Folders.read(fields, StoragePath.Scheme.AZURE, "abfss://");
        boolean hierarchical = fields.flag(fields.required("hierarchical"), false);
        String tenantId = fields.text("tenantId", Form.TOKEN);
        URI endpoint = fields.baseUrl("endpoint");
        return folders == null
                ? null
                : new Location.Azure(id, folders.uri, folders.allowed, hierarchical, tenantId, endpoint);
    }

    /** What every object store has. */
    private record Folders(StoragePath uri, List<StoragePath> allowed) {
        static @Nullable Folders read(Fields fields, StoragePath.Scheme scheme, String start) {
            Function<String, StoragePath> parser = text -> {
                StoragePath folder = StoragePath.parse(text);
                if (folder.scheme() != scheme) {
                    throw Refusal.invalid("On this type of location, this must start with " + start + ".");
                }
                // One container under two hosts would hide that two roots overlap.
                if (folder.authority().matches(".*@\\w+\\.blob\\..*")) {
                    throw Refusal.invalid("abfss:// goes with the account's dfs host. Change '.blob.' to '.dfs.'.");
                }
                return folder;
            };
            StoragePath uri = fields.parsed(fields.required("uri"), Form.TEXT, parser);
            List<StoragePath> allowed = fields.list("allowedLocations", Form.TEXT, parser);
            return uri == null ? null : new Folders(uri, allowed);
        }
    }
}
