package dev.winnow.it.soak;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What this process holds at one moment. It reads Linux's {@code /proc}.
 *
 * @param heapBytes after a full collection
 * @param files open files and sockets, but for the temporary ones
 * @param cpuNanos of all threads, since the start
 */
record Sample(
    long heapBytes, int threads, int files, int tempFiles, long tempBytes, long cpuNanos) {
  static Sample take() throws IOException {
    System.gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    List<Path> descriptors;
    try (Stream<Path> listed = Files.list(Path.of("/proc/self/fd"))) {
      descriptors = listed.toList();
    }
    int files = 0;
    int tempFiles = 0;
    long tempBytes = 0;
    for (Path descriptor : descriptors) {
      try {
        // Winnow unlinks its temporary files at once, so no folder shows them.
        if (Files.readSymbolicLink(descriptor).toString().endsWith("(deleted)")) {
          tempBytes += Files.size(descriptor);
          tempFiles++;
        } else {
          files++;
        }
      } catch (NoSuchFileException closedSince) {
        // Such as the listing's own.
      }
    }
    return new Sample(
        heap,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        files,
        tempFiles,
        tempBytes,
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime());
  }
}
