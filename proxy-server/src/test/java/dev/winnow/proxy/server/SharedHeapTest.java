package dev.winnow.proxy.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SharedHeapTest {
  private final SharedHeap room = new SharedHeap(1_000);

  @Test
  void journalsShrinkAsClientsComeAndGrowAsTheyLeave() {
    SharedHeap.Part first = room.new Part();
    try (SharedHeap.Part second = room.new Part()) {
      assertThat(List.of(first.journalBytes(), second.journalBytes())).containsOnly(500L);
    }
    assertThat(first.journalBytes()).isEqualTo(1_000);
  }
}
