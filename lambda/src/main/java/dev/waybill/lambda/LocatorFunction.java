package dev.waybill.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.waybill.core.access.Access;
import dev.waybill.core.access.Caller;
import dev.waybill.core.audit.AuditEvent;
import dev.waybill.core.registry.Location;
import dev.waybill.core.resolve.Resolver;
import dev.waybill.core.resolve.TopologySource;
import dev.waybill.discovery.Discovery;
import dev.waybill.discovery.RemoteRegistry;
import dev.waybill.protocol.ErrorKind;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Resolution;
import dev.waybill.protocol.ResolveRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.crac.Resource;
import org.jspecify.annotations.Nullable;

/**
 * The function {@code depot-<environmentId>-storage-locator}. It cannot see its caller, so the right to invoke it is
 * the right to resolve. Every failure is an {@code ERROR} answer, never a function error.
 */
final class LocatorFunction implements RequestStreamHandler, Resource, TopologySource {
    private static final String REGISTRY_VARIABLE = "WAYBILL_REGISTRY_URL";

    private final Clock clock;
    private final PrintStream log;
    private final String registryUrl;
    private final boolean namesManifest;
    private final DeployedManifest manifest;
    private final Resolver resolver;
    private @Nullable RemoteRegistry registry;
    private @Nullable Discovery discovery;

    LocatorFunction() {
        this(System.getenv(), Clock.systemUTC(), System.out);
        Priming.register(this);
    }

    LocatorFunction(Map<String, String> environment, Clock clock, PrintStream log) {
        this.clock = clock;
        this.log = log;
        this.registryUrl = environment.getOrDefault(REGISTRY_VARIABLE, "").strip();
        this.namesManifest =
                !environment.getOrDefault(DeployedManifest.VARIABLE, "").isBlank();
        this.manifest = new DeployedManifest(environment, clock);
        this.resolver = new Resolver(this, clock, null);
        if (registryUrl.isEmpty()) {
            new HeadStart().start();
            manifest.preload();
        }
    }

    @Override
    public void handleRequest(InputStream event, OutputStream response, Context context) throws IOException {
        ResolveRequest request = null;
        String revision = "";
        AuditEvent outcome;
        byte[] answer;
        try {
            request = ResolveRequest.fromJson(Limits.checked(event.readNBytes(Limits.LARGEST_REQUEST + 1)));
            Access access =
                    registryUrl.isEmpty() ? manifest.current() : registry().partFor(request);
            revision = access.registry().revision();
            Resolution resolution = Refusal.await(resolver.resolve(access, Caller.ANYONE, request));
            answer = resolution.toJson();
            outcome = AuditEvent.resolution(Caller.ANYONE, request, resolution);
        } catch (RuntimeException | LinkageError failure) {
            Refusal refusal = Refusal.from(failure);
            answer = refusal.toJson();
            outcome = AuditEvent.refusedResolution(Caller.ANYONE, request, refusal);
        }
        log.write(outcome.toLine(clock.instant(), revision));
        log.flush();
        response.write(answer);
    }

    private synchronized RemoteRegistry registry() {
        if (namesManifest) {
            throw new Refusal(
                    ErrorKind.INTERNAL,
                    "The function has both " + DeployedManifest.VARIABLE + " and " + REGISTRY_VARIABLE + ". Set one.");
        }
        if (registry == null) {
            registry = new RemoteRegistry(registryUrl, clock);
        }
        return registry;
    }

    @Override
    public CompletableFuture<Observed> topology(Location.Aurora cluster, Duration maximumAge) {
        return discovery().topology(cluster, maximumAge);
    }

    private synchronized Discovery discovery() {
        if (discovery == null) {
            discovery = new Discovery(clock, Discovery.Refresh.IN_REQUEST);
        }
        return discovery;
    }

    @Override
    public void beforeCheckpoint(org.crac.Context<? extends Resource> context) {
        Priming.locator(clock);
    }

    @Override
    public synchronized void afterRestore(org.crac.Context<? extends Resource> context) {
        registry = null;
        discovery = null;
        manifest.forgetRemote();
    }
}
