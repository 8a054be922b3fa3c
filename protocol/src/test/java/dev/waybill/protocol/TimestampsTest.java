package dev.waybill.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimestampsTest {
    @Test
    void writesWhatTheJdkWouldAtEveryPrecision() {
        Random random = new Random(8601);
        for (int round = 0; round < 500; round++) {
            Instant exact = Instant.ofEpochSecond(random.nextLong(300_000_000_000L), random.nextInt(1_000_000_000));
            for (ChronoUnit unit : List.of(
                    ChronoUnit.NANOS, ChronoUnit.MICROS, ChronoUnit.MILLIS, ChronoUnit.SECONDS, ChronoUnit.MINUTES)) {
                Instant instant = exact.truncatedTo(unit);
                assertThat(Timestamps.format(instant)).isEqualTo(instant.toString());
            }
        }
    }
}
