package dev.waybill.discovery;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.registry.Topology;
import dev.waybill.core.resolve.TopologySource.Observed;
import dev.waybill.protocol.ErrorKind;
import dev.waybill.protocol.Refusal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The last known topology of one cluster, and the rules for asking again.
 *
 * <p>Only requests start rounds, so an unused cluster costs nothing, and one round runs at a time. A topology is
 * fresh for 30 seconds, and a round starts shortly before they end. Past them, or once a round has failed, it is
 * stale: it serves until its maximum age, and no answer outlives that.
 */
final class WatchedCluster {
    private static final System.Logger LOG = System.getLogger(WatchedCluster.class.getName());
    private static final Duration FRESH_FOR = Duration.ofSeconds(30);
    private static final int LONGEST_BACK_OFF_SECONDS = 16;

    /** How long a round may delay a request that a stale topology could answer. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Supplier<CompletableFuture<Topology>> survey;
    private final Clock clock;
    private final Discovery.Refresh refresh;

    private @Nullable Topology last;
    private Instant observedAt = Instant.EPOCH;
    private Round round = Round.NONE;
    private @Nullable Refusal failure;
    private int backOffSeconds;
    private Instant nextRoundAt = Instant.EPOCH;

    /** Both futures complete once the outcome is recorded; {@code briefly} also when patience runs out. */
    private record Round(Instant startedAt, CompletableFuture<Boolean> ended, CompletableFuture<Boolean> briefly) {
        static final Round NONE = new Round(
                Instant.EPOCH, CompletableFuture.completedFuture(false), CompletableFuture.completedFuture(false));
    }

    WatchedCluster(Supplier<CompletableFuture<Topology>> survey, Clock clock, Discovery.Refresh refresh) {
        this.survey = survey;
        this.clock = clock;
        this.refresh = refresh;
    }

    synchronized CompletableFuture<Observed> topology(Duration maximumAge) {
        Instant now = clock.instant();
        boolean running =
                !round.ended().isDone() && now.isBefore(round.startedAt().plus(Aws.DEADLINE));
        boolean due = !now.isBefore(nextRoundAt) || (failure == null && !isFresh(now, maximumAge));
        if (due && !running) {
            start(now, freshFor(maximumAge));
        }
        CompletableFuture<Boolean> awaited =
                isUsable(now, maximumAge) && !round.ended().isDone() ? round.briefly() : round.ended();
        boolean waiting = !awaited.isDone();
        return awaited.thenApply(succeeded -> answer(maximumAge, waiting && succeeded));
    }

    private void start(Instant now, Duration freshFor) {
        // After a pause the last topology may predate a failover, so a newer one is worth a short wait.
        boolean worthWaiting = refresh == Discovery.Refresh.IN_REQUEST
                || now.isAfter(round.startedAt().plus(failure == null ? freshFor : FRESH_FOR));
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Round started = new Round(
                now,
                ended,
                worthWaiting
                        ? ended.copy().completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                        : Round.NONE.briefly());
        round = started;
        var unused = survey.get().whenComplete((topology, thrown) -> {
            Refusal refusal = thrown == null ? null : Refusal.from(thrown);
            ended.complete(record(started, freshFor, topology, refusal));
            // Not while holding the lock, which event loops take.
            if (refusal != null) {
                LOG.log(System.Logger.Level.WARNING, refusal.getMessage());
            }
        });
    }

    /** Returns whether the round gave the topology that now serves. */
    private synchronized boolean record(Round ended, Duration freshFor, Topology topology, @Nullable Refusal refusal) {
        // A round that a frozen function left behind has been replaced by now.
        if (!ended.equals(round)) {
            return false;
        }
        if (refusal == null) {
            last = topology;
            observedAt = ended.startedAt();
            failure = null;
            backOffSeconds = 0;
            nextRoundAt = observedAt.plus(jittered(freshFor));
            return true;
        }
        failure = refusal;
        if (refusal.kind() == ErrorKind.NOT_FOUND) {
            last = null;
        }
        backOffSeconds = Math.min(Math.max(1, 2 * backOffSeconds), LONGEST_BACK_OFF_SECONDS);
        Instant failedAt =
                Collections.min(List.of(clock.instant(), ended.startedAt().plus(Aws.DEADLINE)));
        nextRoundAt = failedAt.plus(jittered(Duration.ofSeconds(backOffSeconds)));
        return false;
    }

    /** What a request waited for serves it, even if the round took longer than the maximum age. */
    private synchronized Observed answer(Duration maximumAge, boolean justObserved) {
        Instant now = clock.instant();
        if (last != null && (justObserved || isUsable(now, maximumAge))) {
            boolean fresh = justObserved || isFresh(now, maximumAge);
            return new Observed(last, fresh ? Instant.MAX : observedAt.plus(maximumAge));
        }
        Refusal cause = requireNonNullElse(failure, Refusal.unavailable("AWS is slow to answer. Try again shortly."));
        long wait = Math.max(0, Duration.between(now, nextRoundAt).toSeconds()) + 1;
        throw new Refusal(cause.kind(), cause.getMessage(), (int) wait);
    }

    private boolean isFresh(Instant now, Duration maximumAge) {
        return failure == null && isUsable(now, freshFor(maximumAge));
    }

    private boolean isUsable(Instant now, Duration maximumAge) {
        return last != null && now.isBefore(observedAt.plus(maximumAge));
    }

    private static Duration freshFor(Duration maximumAge) {
        return maximumAge.compareTo(FRESH_FOR) < 0 ? maximumAge : FRESH_FOR;
    }

    /** A little less, by chance, so that clusters and servers do not ask in step. */
    private static Duration jittered(Duration delay) {
        return delay.multipliedBy(ThreadLocalRandom.current().nextInt(75, 90)).dividedBy(100);
    }
}
