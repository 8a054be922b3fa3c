package dev.waybill.cli;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.Timer;
import java.util.TimerTask;

/**
 * Keeps the heap near what the server needs. Recent JDKs' serial collector, which the launcher picks, lets old garbage
 * such as past revisions pile up to the heap's limit before it collects any.
 */
final class HeapTrimmer extends TimerTask {
    private static final long SLACK = 64 << 20;
    private static final long EVERY_MILLIS = 1000;

    private final MemoryPoolMXBean old;

    HeapTrimmer(MemoryPoolMXBean old) {
        this.old = old;
    }

    /** Does nothing under another collector. */
    static void start() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Tenured Gen")) {
                new Timer("waybill-heap", true).schedule(new HeapTrimmer(pool), EVERY_MILLIS, EVERY_MILLIS);
            }
        }
    }

    @Override
    public void run() {
        if (old.getUsage().getUsed() > 2 * old.getCollectionUsage().getUsed() + SLACK) {
            System.gc();
        }
    }
}
