package dev.winnow.proxy.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SharedHeapTest {
  private final SharedHeap room = new SharedHeap(1_000, 800);

  @Test
  void journalsShrinkAsClientsComeAndGrowAsTheyLeave() {
    SharedHeap.Part first = room.new Part();
    try (SharedHeap.Part second = room.new Part()) {
      assertThat(List.of(first.journalBytes(), second.journalBytes())).containsOnly(500L);
    }
    assertThat(first.journalBytes()).isEqualTo(1_000);
  }

  @Test
  void keysThatOneClientHoldsAreNotThereForAnotherBeyondASmallPart() {
    SharedHeap.Part small = room.new Part();
    try (SharedHeap.Part large = room.new Part()) {
      assertThat(large.maxKeys(500)).isEqualTo(800);
      assertThat(small.maxKeys(10)).isEqualTo(300);
      assertThat(large.maxKeys(790)).isEqualTo(790);
      assertThat(small.maxKeys(10)).isEqualTo(100);
    }
    assertThat(small.maxKeys(10)).isEqualTo(800);
  }
}
