package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class HeapTrimmerTest {
    @Test
    void collectsOnlyOnceOldGarbageOutweighsWhatIsLive() {
        assertThat(fullCollectionsIn(3, pool(300, 100))).isGreaterThanOrEqualTo(3);
        // A running JVM may collect of its own accord, but not at every look.
        assertThat(fullCollectionsIn(3, pool(250, 100))).isLessThan(3);
        assertThat(fullCollectionsIn(3, pool(60, 0))).isLessThan(3);
    }

    private static long fullCollectionsIn(int looks, MemoryPoolMXBean old) {
        GarbageCollectorMXBean collector = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(each -> each.getName().equals("MarkSweepCompact"))
                .findFirst()
                .orElseThrow();
        long before = collector.getCollectionCount();
        for (int look = 0; look < looks; look++) {
            new HeapTrimmer(old).run();
        }
        return collector.getCollectionCount() - before;
    }

    private static MemoryPoolMXBean pool(long usedMebibytes, long liveMebibytes) {
        return (MemoryPoolMXBean) Proxy.newProxyInstance(
                HeapTrimmerTest.class.getClassLoader(),
                new Class<?>[] {MemoryPoolMXBean.class},
                (proxy, method, arguments) -> new MemoryUsage(
                        0, (method.getName().equals("getUsage") ? usedMebibytes : liveMebibytes) << 20, 1L << 30, -1));
    }
}
