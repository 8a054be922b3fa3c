package dev.waybill.server;

import static dev.waybill.server.TestServer.resolveRequest;
import static dev.waybill.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.waybill.core.manifest.Manifests;
import dev.waybill.core.registry.Registry;
import dev.waybill.protocol.Refusal;
import dev.waybill.server.authentication.Authentication;
import dev.waybill.testkit.Conformance;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private static final String RENAMED = Conformance.manifest().replace("alias: pets", "alias: animals");

    @TempDir
    Path folder;

    @Test
    void aBrokenManifestLeavesTheLastGoodOneServingAndShows() throws Exception {
        try (TestServer server = new TestServer(folder, Conformance.manifest())) {
            String first = server.get("/health/ready").json().text("revision");

            assertThat(server.reload("version: [")).isFalse();
            assertThat(server.post("/v1/resolve", resolveRequest("pets")).status())
                    .isEqualTo(200);
            TestServer.Answer ready = server.get("/health/ready");
            assertThat(ready.status()).isEqualTo(200);
            assertThat(ready.json().asMap()).contains(entry("revision", first), entry("lastReload", "FAILED"));
            assertThat(server.get("/metrics").text())
                    .contains("waybill_manifest_stale 1.0", "waybill_reload_failures_total 1.0");

            assertThat(server.reload(RENAMED)).isTrue();
            assertThat(server.post("/v1/resolve", resolveRequest("pets")).status())
                    .isEqualTo(404);
            assertThat(server.post("/v1/resolve", resolveRequest("animals")).status())
                    .isEqualTo(200);
            assertThat(server.get("/health/ready").text())
                    .contains("\"lastReload\":\"OK\"")
                    .doesNotContain(first);
        }
    }

    @Test
    void onlyAWatchingServerFollowsItsFiles() throws Exception {
        try (TestServer still = new TestServer(folder, Conformance.manifest());
                TestServer watching =
                        new TestServer(folder, Conformance.manifest(), settings -> settings.watch(true))) {
            watching.write(RENAMED);
            eventually(() ->
                    assertThat(watching.server().registry().dataset("animals")).isNotNull());
            assertThat(watching.post("/v1/resolve", resolveRequest("animals")).status())
                    .isEqualTo(200);
            assertThat(still.post("/v1/resolve", resolveRequest("animals")).status())
                    .isEqualTo(404);
        }
    }

    @Test
    void aBusyNeighbourInTheFolderDoesNotKeepTheManifestFromSettling() throws Exception {
        Path manifest = Conformance.writeManifest(folder);
        ManifestSource source = ManifestSource.of(folder.toString());
        String first = source.fingerprint();

        Files.writeString(folder.resolve("audit.log"), "a line");
        Files.createDirectory(folder.resolve(".waybill"));
        assertThat(source.fingerprint()).isEqualTo(first);

        Files.writeString(manifest, RENAMED);
        assertThat(source.fingerprint()).isNotEqualTo(first);
    }

    /** A manifest on S3, polled by hand. Null text stands for an outage. */
    private static final class Remote implements ManifestSource {
        String text = RENAMED;
        int loads;
        final Revisions revisions = new Revisions(
                this,
                load(),
                new Authentication(
                        new ServerSettings(this).authentication("http://127.0.0.1"), Clock.systemUTC(), Runnable::run),
                new Metrics());
        final ManifestWatcher watcher = new ManifestWatcher(this, revisions, fingerprint());

        @Override
        public Registry load() {
            loads++;
            return Manifests.parse(text);
        }

        @Override
        public String fingerprint() {
            if (text == null) {
                throw Refusal.unavailable("S3 is down.");
            }
            return text;
        }

        @Override
        public boolean changesAtomically() {
            return true;
        }

        int loadsIn(int polls) {
            int before = loads;
            for (int poll = 0; poll < polls; poll++) {
                watcher.run();
            }
            return loads - before;
        }
    }

    @Test
    void aRemoteManifestThatCannotBeSeenShowsAsFailedUntilItCan() {
        Remote remote = new Remote();

        remote.text = null;
        remote.watcher.run();
        assertThat(remote.revisions.lastReloadFailed()).isTrue();

        remote.text = RENAMED;
        remote.watcher.run();
        assertThat(remote.revisions.lastReloadFailed()).isFalse();
    }

    @Test
    void aBrokenRemoteManifestIsTriedLessOftenAndItsRepairAtOnce() {
        Remote remote = new Remote();

        remote.text = "broken: [";
        assertThat(remote.loadsIn(2)).isEqualTo(2);
        remote.loadsIn(100);
        assertThat(remote.loadsIn(120)).isEqualTo(10);
        assertThat(remote.revisions.lastReloadFailed()).isTrue();

        remote.text = Conformance.manifest();
        assertThat(remote.loadsIn(1)).isOne();
        assertThat(remote.revisions.lastReloadFailed()).isFalse();
    }

    @Test
    void puttingBackTheManifestBeingServedClearsTheFailure() {
        Remote remote = new Remote();
        remote.text = "broken: [";
        remote.watcher.run();

        remote.text = RENAMED;
        remote.watcher.run();

        assertThat(remote.revisions.lastReloadFailed()).isFalse();
    }
}
