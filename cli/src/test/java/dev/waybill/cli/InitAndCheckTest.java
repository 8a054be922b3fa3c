package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.client.Dialect;
import dev.waybill.client.Option;
import dev.waybill.client.Options;
import dev.waybill.client.Select;
import dev.waybill.client.WaybillClient;
import dev.waybill.core.manifest.Manifests;
import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Registry;
import dev.waybill.core.registry.Schema;
import dev.waybill.protocol.SchemaKind;
import dev.waybill.server.authentication.ApiKey;
import dev.waybill.testkit.FakeSts;
import dev.waybill.testkit.LocalProcess;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitAndCheckTest {
    private static final String MARKER = "marker-password";
    private static final List<String> AWKWARD = List.of(
            "MixedCase",
            "mixedcase",
            "mixed_case",
            "select",
            "order",
            "Größe",
            "注文",
            "🐕",
            "two words",
            "no\u00a0break",
            " padded ",
            "padded",
            "a.b",
            "b",
            "say \"hi\"",
            "it's",
            "back`tick",
            "back\\slash",
            "100%",
            "why?",
            "x; DROP TABLE b; --",
            "no",
            "null",
            "~",
            "010",
            "1e3",
            "*",
            "a: b",
            "#tag",
            "- dash",
            "{curly}",
            "type",
            "_",
            "id",
            "\uFEFFmark",
            "${x}");

    private static EmbeddedPostgres postgres;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        postgres = EmbeddedPostgres.builder()
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setLocaleConfig("locale", "C")
                .setLocaleConfig("encoding", "UTF8")
                .start();
    }

    @AfterAll
    static void stop() throws IOException {
        postgres.close();
    }

    private static String database(String name, String sql) throws SQLException {
        execute(postgres.getJdbcUrl("postgres", "postgres"), "CREATE DATABASE " + name);
        String url = postgres.getJdbcUrl("postgres", name);
        execute(url, sql);
        return url;
    }

    private static void execute(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    /** A table for each name, with a column of that name and one row that holds the name's position. */
    private static String tables(Dialect dialect, List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(at -> "CREATE TABLE %1$s (%1$s integer); INSERT INTO %1$s VALUES (%2$d);"
                        .formatted(dialect.quote(names.get(at)), at))
                .collect(Collectors.joining());
    }

    private Path init(Object... flags) throws IOException {
        String manifest = Invocation.of(
                        Stream.concat(Stream.of("init"), Stream.of(flags)).toArray())
                .succeeded();
        return Files.writeString(Files.createTempFile(folder, "waybill", ".yaml"), manifest);
    }

    private static void assertEachReadsRight(Path manifest, List<String> names) throws SQLException {
        Dataset dataset = Manifests.read(manifest).datasets().get(0);
        Map<String, Integer> read = new HashMap<>();
        Options options = Options.of(dataset.id(), Map.of("manifest", manifest.toString()));
        try (WaybillClient client = ClientFlags.client(options);
                Connection connection = client.connect(options);
                Statement statement = connection.createStatement()) {
            for (String schema : dataset.schemas().keySet()) {
                Select select = Select.of(client.resolve(options.with(Option.SCHEMA, schema)), false);
                try (ResultSet row = statement.executeQuery(select.sql())) {
                    assertThat(row.next()).isTrue();
                    read.put(select.names().get(0), row.getInt(1));
                }
            }
        }
        assertThat(read).isEqualTo(names.stream().collect(Collectors.toMap(name -> name, names::indexOf)));
    }

    private static String failedCheck(Path manifest, String... flags) {
        Invocation check = Invocation.of(Stream.concat(Stream.of("check", "-f", manifest), Stream.of(flags))
                .toArray());
        check.failed(1);
        return check.out();
    }

    @Test
    void twoHundredAwkwardTablesNeedNoEditingAndADroppedColumnIsReported() throws Exception {
        List<String> names = Stream.concat(
                        AWKWARD.stream(), IntStream.range(AWKWARD.size(), 200).mapToObj(number -> "Table" + number))
                .toList();
        String url = database("shop", tables(Dialect.POSTGRESQL, names));
        Path manifest = init("--from", url);

        assertEachReadsRight(manifest, names);
        assertThat(Invocation.of("check", "-f", manifest).succeeded())
                .contains("200 tables as declared", "4 passed, 0 failed, 0 skipped.");

        execute(url, "ALTER TABLE \"Größe\" DROP COLUMN \"Größe\"; ALTER TABLE b ADD COLUMN undeclared text");
        assertThat(failedCheck(manifest))
                .contains("1 of 200 tables", "shop.Größe: \"public\".\"Größe\" has no column 'Größe'");
    }

    @Test
    void sqliteFilesWorkTooAndAreNeverCreated() throws Exception {
        List<String> names =
                AWKWARD.stream().filter(name -> !name.equals("mixedcase")).toList();
        String url = "jdbc:sqlite:" + folder.resolve("my shop.db");
        assertThat(Invocation.of("init", "--from", url).failed(1)).contains("no database file");
        assertThat(folder).isEmptyDirectory();

        execute(url, tables(Dialect.SQLITE, names));
        Path manifest = init("--from", url);
        assertEachReadsRight(manifest, names);
        assertThat(Invocation.of("check", "-f", manifest, "my-shop").succeeded())
                .contains("3 passed, 0 failed, 1 skipped.");

        execute(url, "ALTER TABLE b RENAME COLUMN b TO c; ALTER TABLE `order` RENAME COLUMN `order` TO `ORDER`");
        assertThat(failedCheck(manifest)).contains("1 of " + names.size() + " tables", "has no column 'b'");
    }

    @Test
    void aColumnNamedAsYamlsMergeKeyKeepsItsName() throws Exception {
        String url = "jdbc:sqlite:" + folder.resolve("bits.db");
        execute(url, "CREATE TABLE `<<` (`<<` int, `column` int); INSERT INTO `<<` VALUES (1, 2)");
        assertThat(Invocation.of("query", "-f", init("--from", url), "bits", "bits.<<", "--format", "csv")
                        .succeeded())
                .isEqualTo("<<,column\n1,2\n");
    }

    @Test
    void sqliteDropsNoSecondStatementInSilence() throws Exception {
        String url = "jdbc:sqlite:" + folder.resolve("one.db");
        execute(url, "CREATE TABLE t (n int)");
        Path manifest = init("--from", url);
        assertThat(Invocation.of("query", "-f", manifest, "one", "--sql", "SELECT 1; SELECT 2")
                        .failed(1))
                .contains("one at a time");
        assertThat(Invocation.of("query", "-f", manifest, "one", "--sql", "SELECT 'a;b' /* ;c */; -- d")
                        .succeeded())
                .contains("a;b");
    }

    @Test
    void kindsTypesAndNamespacesFollowTheDatabase() throws Exception {
        String url = database("zoo", """
                CREATE TABLE pet (id text, version bigint, name text, __deleted boolean);
                CREATE TABLE pet_history (LIKE pet);
                INSERT INTO pet VALUES ('1', 1, 'Rex', false), ('2', 1, 'Gone', true);
                CREATE SCHEMA "Vet Visits";
                CREATE VIEW "Vet Visits".every AS SELECT 1::int2 a, 1::int8 b, 1.5 c, 1::float4 d, true e, now() f, now()::date g,
                    ''::bytea h, gen_random_uuid() i, '{}'::jsonb j, ARRAY[1] k, '1 day'::interval l, 1 "line
                break";
                """);
        Invocation init = Invocation.of("init", "--from", url, "--environment", "prod");
        assertThat(init.err()).contains("Left out 'line\\u000abreak'");
        Path manifest = Files.writeString(folder.resolve("zoo.yaml"), init.succeeded());
        Registry registry = Manifests.read(manifest);

        assertThat(registry.environment().id()).isEqualTo("prod");
        Schema every = registry.dataset("Vet-Visits").schemas().get("Vet-Visits.every");
        assertThat(every.kind()).isEqualTo(SchemaKind.VIEW);
        assertThat(every.properties().values())
                .map(property -> property.type().label())
                .containsExactly(
                        "int",
                        "long",
                        "decimal",
                        "double",
                        "boolean",
                        "timestamp",
                        "date",
                        "binary",
                        "uuid",
                        "any",
                        "array",
                        "string");
        assertThat(registry.dataset("zoo").schemas().values()).singleElement().matches(Schema::versioned);
        assertThat(Invocation.of("query", "-f", manifest, "zoo", "zoo.pet").succeeded())
                .contains("Rex")
                .doesNotContain("Gone");
        assertThat(Invocation.of("check", "-f", manifest).succeeded()).contains("2 tables as declared", "8 passed");

        assertThat(Manifests.read(init("--from", url, "--namespace", "public")).datasets())
                .map(Dataset::id)
                .containsExactly("zoo");
        assertThat(Invocation.of("init", "--from", url, "--namespace", "vet visits")
                        .failed(1))
                .contains("no table in 'vet visits'");
    }

    @Test
    void checkGivesAGrantThatWorksAndFindsWhatElseDiffers() throws Exception {
        String url = database("bank", """
                CREATE SCHEMA books; CREATE TABLE books.open (n int, hidden int); CREATE TABLE books.closed (n int);
                CREATE USER "Clerk"; GRANT USAGE ON SCHEMA books TO "Clerk"; GRANT SELECT ON books.open TO "Clerk";
                """);
        Path manifest = init("--from", url);
        Invocation limited = Invocation.of("init", "--from", postgres.getJdbcUrl("Clerk", "bank"));
        assertThat(limited.succeeded()).contains("books.open").doesNotContain("books.closed");
        assertThat(limited.err()).contains("Left out 'books.closed'", "permission denied");

        Matcher grant = Pattern.compile("Fix, in SQL: (.*)").matcher(failedCheck(manifest, "--user", "Clerk"));
        assertThat(grant.find()).isTrue();
        execute(url, grant.group(1));
        assertThat(Invocation.of("check", "-f", manifest, "--user", "Clerk").succeeded())
                .contains("as 'Clerk'");

        execute(
                url,
                "ALTER TABLE books.open ADD later int; REVOKE SELECT ON books.open FROM \"Clerk\";"
                        + " GRANT SELECT (n, hidden) ON books.open TO \"Clerk\"");
        assertThat(Invocation.of("check", "-f", manifest, "--user", "Clerk").succeeded())
                .contains("2 tables as declared");

        assertThat(failedCheck(manifest, "--user", "nobody"))
                .containsPattern("failed +sign in")
                .containsPattern("skipped +schemas");
        execute(url, "DROP TABLE books.closed; ALTER TABLE books.open ALTER n TYPE text");
        assertThat(failedCheck(manifest))
                .contains("Fix: create \"books\".\"closed\"", "'n' is text, but is declared int");
    }

    @Test
    void checkGoesOnAfterAFailureAndSkipsWhatItCannotJudge() throws IOException {
        Path manifest = Files.writeString(folder.resolve("down.yaml"), """
                version: 1
                environment: {id: dev, publicUrl: "https://waybill.example"}
                locations:
                  down: {type: jdbc, url: "jdbc:postgresql://127.0.0.1:%d/x", driver: org.postgresql.Driver}
                  lake: {type: gcs, uri: "gs://lake/"}
                datasets:
                  a: {location: down}
                  b: {location: lake, format: files}
                """.formatted(LocalProcess.freePort()));
        assertThat(failedCheck(manifest))
                .containsSubsequence(
                        "a (1 of 2)",
                        "connection refused",
                        "Fix: check the location's host",
                        "b (2 of 2)",
                        "with --server")
                .contains("2 passed, 1 failed, 5 skipped.");
        assertThat(failedCheck(manifest, "c")).containsPattern("failed +resolve +There is no dataset 'c'");
    }

    @Test
    void checkAsksAServerToVendForFiles() throws Exception {
        ApiKey key = ApiKey.generate();
        int port = LocalProcess.freePort();
        Object[] check = {
            "check",
            "--server",
            "http://127.0.0.1:" + port,
            "--token",
            key.token().reveal()
        };
        try (FakeSts sts = FakeSts.start()) {
            Path manifest = Files.writeString(
                    folder.resolve("lake.yaml"), """
                    version: 1
                    environment: {id: dev}
                    locations: {lake: %s}
                    datasets: {inbox: {location: lake, format: files}, raw: {location: lake, format: files}}
                    principals: {me: {apiKeySha256: '%s'}}
                    grants: [{to: [me], datasets: [raw], actions: [READ]}, {to: [me], datasets: [inbox], actions: [WRITE]}]
                    """.formatted(sts.location("s3://lake/"), key.sha256()));
            try (LocalProcess server = LocalProcess.start(Invocation.process("serve", "-f", manifest, "--port", port))
                    .awaitPort(port)) {
                assertThat(Invocation.of(check).succeeded())
                        .containsSubsequence("inbox", "skipped  sign in", "raw", "passed   sign in");
            }
        }
    }

    @Test
    void noPasswordIsWrittenOrShown() throws Exception {
        String url = database("vault", "CREATE TABLE t (n int)");
        Invocation init = Invocation.of(
                "init", "--from", url + "&password=" + MARKER + ";x=%26&sslpassword=" + MARKER + "&tcpKeepAlive=true");
        assertThat(init.succeeded()).contains("/vault?tcpKeepAlive=true\n", "user: postgres");
        assertThat(init.toString()).doesNotContain(MARKER);

        for (String bad : List.of(
                url.replace("vault", "missing") + "&password=" + MARKER,
                url + "&password=" + MARKER + "%",
                "jdbc:nosuch://127.0.0.1/x?password=" + MARKER,
                "jdbc:nosuch://127.0.0.1;password=" + MARKER,
                url.replace("//", "//me:" + MARKER + "@"),
                url.replace("//", "//me:" + MARKER + "?x@"),
                url.replace("jdbc:postgresql://", "postgres://me:" + MARKER + "@"))) {
            assertThat(Invocation.of("init", "--from", bad).failed(1)).doesNotContain(MARKER);
        }
    }

    @Test
    void initWritesOnlyANewFileAndOnlyAValidManifest() throws Exception {
        String url = database("once", "CREATE TABLE t (n int)");
        Path file = folder.resolve("waybill.yaml");
        assertThat(Invocation.of("init", "--from", url, "-o", file, "--secret-arn", "nonsense")
                        .failed(1))
                .contains("a secret's ARN");
        assertThat(file).doesNotExist();

        assertThat(Invocation.of("init", "--from", url, "-o", file).succeeded()).isEmpty();
        String written = Files.readString(file);
        assertThat(Invocation.of("init", "--from", url, "-o", file, "--environment", "other")
                        .failed(1))
                .contains("was left as it is");
        assertThat(file).hasContent(written);

        assertThat(Invocation.of("init", "--from", postgres.getJdbcUrl("postgres", "postgres"))
                        .failed(1))
                .contains("no table");
        assertThat(Invocation.of("init").failed(2)).contains("--from JDBC_URL or --aurora");
        assertThat(Invocation.of("init", "--from", url, "--region", "eu-west-1").failed(2))
                .contains("does not go with");
    }
}
