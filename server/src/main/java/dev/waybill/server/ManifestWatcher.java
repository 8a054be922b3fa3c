package dev.waybill.server;

import java.time.Duration;

/** Polls a manifest, and reloads once a change has held still for a whole interval. */
final class ManifestWatcher implements Runnable {
    private static final int MOST_POLLS_BETWEEN_TRIES = 12;

    private final ManifestSource source;
    private final Revisions revisions;
    private String loaded;
    private String lastSeen;
    private int failedTries;
    private int pollsToSkip;

    /** The fingerprint is the one taken before the first load, so that no change can slip between the two. */
    ManifestWatcher(ManifestSource source, Revisions revisions, String fingerprint) {
        this.source = source;
        this.revisions = revisions;
        this.loaded = fingerprint;
        this.lastSeen = fingerprint;
    }

    Duration interval() {
        return source.changesAtomically() ? Duration.ofSeconds(5) : Duration.ofMillis(300);
    }

    @Override
    public void run() {
        try {
            String seen = source.fingerprint();
            boolean settled = source.changesAtomically() || seen.equals(lastSeen);
            if (!seen.equals(lastSeen)) {
                failedTries = 0;
                pollsToSkip = 0;
            }
            lastSeen = seen;
            if (settled && !seen.equals(loaded)) {
                reload(seen);
            }
        } catch (RuntimeException failure) {
            // A revocation could be going unseen. Only a reload clears the failure, so the next look makes one.
            revisions.failed(failure);
            loaded = "";
        }
    }

    /** A remote manifest can fail to load and later succeed unchanged, so that one is tried again, ever less often. */
    private void reload(String fingerprint) {
        if (pollsToSkip > 0) {
            pollsToSkip--;
        } else if (revisions.reload() || !source.changesAtomically()) {
            loaded = fingerprint;
            failedTries = 0;
        } else {
            // Putting the last good one back must reload too, as nothing else clears the failure.
            loaded = "";
            pollsToSkip = Math.min(failedTries++, MOST_POLLS_BETWEEN_TRIES - 1);
        }
    }
}
