package dev.waybill.protocol;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Formats instants as ISO 8601. A busy server asks for the same few all the time, so those are kept. */
public final class Timestamps {
    private record Formatted(Instant instant, String text) {}

    private static final int SLOTS = 64;
    private static final AtomicReferenceArray<@Nullable Formatted> RECENT = new AtomicReferenceArray<>(SLOTS);

    private Timestamps() {}

    public static String format(Instant instant) {
        int slot = (int) (instant.getEpochSecond() & (SLOTS - 1));
        Formatted recent = RECENT.get(slot);
        if (recent == null || !recent.instant().equals(instant)) {
            recent = new Formatted(instant, iso(instant));
            RECENT.lazySet(slot, recent);
        }
        return recent.text();
    }

    /** As {@link Instant#toString}, whose formatter takes milliseconds to set up. */
    private static String iso(Instant instant) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
        return time + (time.getSecond() == 0 && time.getNano() == 0 ? ":00Z" : "Z");
    }
}
