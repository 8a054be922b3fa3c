package dev.waybill.core.manifest;

import static dev.waybill.core.manifest.Samples.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Engine;
import dev.waybill.core.registry.Environment;
import dev.waybill.core.registry.Grant;
import dev.waybill.core.registry.IdentityProvider;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Naming;
import dev.waybill.core.registry.Principal;
import dev.waybill.core.registry.Registry;
import dev.waybill.core.registry.Schema;
import dev.waybill.core.registry.StoragePath;
import dev.waybill.core.registry.Topology;
import dev.waybill.protocol.Action;
import dev.waybill.protocol.AnyStorage;
import dev.waybill.protocol.Arn;
import dev.waybill.protocol.Credential;
import dev.waybill.protocol.DeleteMode;
import dev.waybill.protocol.Endpoint;
import dev.waybill.testkit.Conformance;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a manifest that is right is read as. */
class ManifestsTest {
    private final Registry full = Manifests.parse(Samples.everyKey());

    @Test
    void fillsInDefaults() {
        Registry registry = Manifests.parse(Conformance.manifest());

        assertThat(registry.environment().credentialTtl()).isEqualTo(Duration.ofHours(1));
        assertThat(Manifests.parse(START).environment().resolutionTtl()).isEqualTo(Duration.ofMinutes(5));
        assertThat(((Location.Aurora) registry.locations().get("billing"))
                        .topology()
                        .port())
                .isEqualTo(3306);
        assertThat(((Location.Snowflake) registry.locations().get("sandbox")).host())
                .isEqualTo("acme-dev.snowflakecomputing.com");
        assertThat(registry.dataset("mart").namespace()).isEqualTo("DS_MART");
        assertThat(registry.dataset("ds-invoices").namespace()).isEqualTo("ds_invoices");
        assertThat(registry.dataset("events").tables())
                .isEqualTo(new Dataset.TableSettings(DeleteMode.MERGE_ON_READ, AnyStorage.JSON_TEXT));
        assertThat(registry.dataset("lakehouse").storage().root()).hasToString("s3://acme-data/lake/ds-lakehouse/");
        assertThat(registry.policy().isOpen()).isTrue();
    }

    @Test
    void readsEnvironmentAndDatabases() {
        assertThat(full.environment())
                .isEqualTo(new Environment(
                        "prod", Duration.ofSeconds(90), Duration.ofMinutes(90), "https://waybill.example.com/base"));
        assertThat(full.locations().get("shop"))
                .isEqualTo(new Location.Aurora(
                        "shop",
                        Engine.POSTGRESQL,
                        "shop",
                        "eu-west-1",
                        "shop",
                        Set.of("vpc-transit"),
                        new Topology(
                                "vpc-data",
                                "writer.example.com",
                                "reader.example.com",
                                6432,
                                true,
                                Set.of("vpc-peer"),
                                "i-0bastion",
                                List.of(new Topology.Instance(
                                        "one.example.com", Topology.Role.READER, false, Map.of("workload", "export"))),
                                List.of(new Topology.VpcEndpoint(
                                        "vpc-etl", "reader.example.com", "alias.example.com")))));
        Location.Jdbc crm = (Location.Jdbc) full.locations().get("crm");
        assertThat(crm.readUrl().endpoint()).isEqualTo(new Endpoint("crm-read.example.com", 3306));
        assertThat(crm.secretArn()).endsWith(":crm-AbCdEf");
        assertThat(crm.readSecretArn()).endsWith(":crm-read-AbCdEf");
        assertThat(crm.properties()).isEqualTo(Map.of("connectTimeout", "5000"));
        assertThat(((Location.Snowflake) full.locations().get("mart"))
                        .executor()
                        .workloadIdentity())
                .isEqualTo(Credential.Provider.GCP);
    }

    @Test
    void readsObjectStores() {
        Location.S3 lake = (Location.S3) full.locations().get("lake");

        assertThat(lake.allowedLocations()).containsExactly(StoragePath.parse("s3://old-lake"));
        assertThat(lake.endpoint()).hasHost("storage.example.com");
        assertThat(lake.stsEndpoint()).hasHost("sts.example.com");
        assertThat(lake.kmsKeyArn().resource()).isEqualTo("key/1234abcd");
        assertThat(lake.externalId()).isEqualTo("waybill-prod");
        assertThat(lake.pathStyle()).isTrue();
        assertThat(((Location.Gcs) full.locations().get("archive")).customRoles())
                .containsEntry(Action.LIST, "projects/acme/roles/lister");
        assertThat(((Location.Azure) full.locations().get("exports")).hierarchical())
                .isTrue();
        assertThat(full.dataset("house").storage())
                .isEqualTo(
                        new Dataset.Storage(Dataset.Format.ICEBERG, StoragePath.parse("s3://lake/data/iceberg/house")));
    }

    @Test
    void readsSchemasInOrder() {
        Dataset orders = full.dataset("sales");
        Schema.Layout layout = orders.layout(orders.schemas().get("shop.Order"));

        assertThat(layout.historyTable()).isEqualTo("orders_history");
        assertThat(layout.columns().propertyColumn().values())
                .containsExactly(
                        "id",
                        "version",
                        "placed",
                        "parent_id",
                        "home_postCode",
                        "notes",
                        "labels",
                        "totals",
                        "__deleted");
        assertThat(orders.directWritePrincipals()).extracting(Arn::resource).containsExactly("role/jobs/writer");
    }

    @Test
    void readsWhoMayDoWhat() {
        Registry.Policy policy = full.policy();

        assertThat(policy.principals().get(0).apiKeySha256()).startsWith("abcdef");
        assertThat(policy.principals().get(0).oidc()).isEqualTo(new Principal.Oidc("corp", "repo:acme/etl"));
        assertThat(policy.identityProviders())
                .containsExactly(new IdentityProvider(
                        "corp",
                        "https://id.example.com",
                        "waybill",
                        URI.create("https://id.example.com/keys"),
                        "teams"));
        assertThat(policy.grants())
                .containsExactly(
                        new Grant(
                                Set.of("etl", "group:corp/analysts"),
                                Set.of("house"),
                                Set.of(Action.READ, Action.LIST),
                                List.of(
                                        new Grant.Relative(List.of("data")),
                                        new Grant.Absolute(StoragePath.parse("s3://old-lake/t"))),
                                List.of(new Grant.TablePattern(List.of("sales", "*")))),
                        new Grant(
                                Set.of("group:jobs"),
                                Set.of("*"),
                                Set.of(Action.values()),
                                List.of(Grant.Path.WHOLE),
                                null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "2024", "010", "1e3", "1.10", "0x1F", "true", "2024-01-02", "données"})
    void keepsTextAsTyped(String text) {
        Registry registry = Manifests.parse(Samples.everyKey()
                .replace("id: prod", "id: " + text)
                .replace("alias: sales", "alias: " + text)
                .replace("workload: export", text + ": " + text));

        assertThat(registry.environment().id()).isEqualTo(text);
        assertThat(registry.dataset(text).id()).isEqualTo("orders");
        assertThat(((Location.Aurora) registry.locations().get("shop"))
                        .topology()
                        .instances()
                        .get(0)
                        .tags())
                .isEqualTo(Map.of(text, text));
    }

    @Test
    void takesNullAsAbsent() {
        Registry registry =
                Manifests.parse(START + "principals:\ndatasets: {a: {location: mysql, alias: null, format: ~}}");

        assertThat(registry.dataset("a").alias()).isNull();
    }

    @Test
    void appliesAnchorsAndMergeKeys() {
        Registry registry = Manifests.parse(START + """
                datasets:
                  a: &first {location: postgres, naming: as-is, alias: one}
                  b: &second {location: mysql, namespace: &shared books}
                  c: {alias: three, <<: [*first, *second]}
                  d: {<<: *second, location: snow, alias: *shared}
                """);

        assertThat(registry.dataset("three"))
                .extracting(dataset -> dataset.location().id(), Dataset::naming, Dataset::namespace)
                .containsExactly("postgres", Naming.AS_IS, "books");
        assertThat(registry.dataset("books").location().id()).isEqualTo("snow");
    }

    @Test
    void aQuotedMergeKeyIsAKeyLikeAnyOther() {
        Registry registry = Manifests.parse(START + """
                schemas:
                  Bits: {kind: record, properties: &bits {"<<": {type: int}}}
                  More: {kind: record, properties: {<<: *bits, other: int}}
                datasets: {a: {location: mysql, naming: as-is, schemas: [Bits, More]}}
                """);

        assertThat(registry.dataset("a").schemas().get("Bits").properties()).containsOnlyKeys("<<");
        assertThat(registry.dataset("a").schemas().get("More").properties()).containsOnlyKeys("<<", "other");
    }

    @Test
    void letsAGroupOrAPrincipalBeEmptiedSoThatRevokingNeverFails() {
        assertThat(Samples.problems(START + """
                principals: {leaked: {}}
                grants: [{to: [leaked, "group:nobody"], datasets: "*", actions: READ}]
                """)).isEmpty();
    }

    @Test
    void revisionFollowsContentAlone() {
        assertThat(Manifests.read(List.of(Samples.file("other.yml", START))).revision())
                .matches("[0-9a-f]{12}")
                .isEqualTo(Manifests.parse(START).revision())
                .isNotEqualTo(Manifests.parse(START.replace("dev", "qa")).revision());
    }
}
