package dev.winnow.proxy.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SharedRoomTest {
  private final SharedRoom room = new SharedRoom(1_000, 800);

  @Test
  void journalsShrinkAsClientsComeAndGrowAsTheyLeave() {
    SharedRoom.Part first = room.new Part();
    try (SharedRoom.Part second = room.new Part()) {
      assertThat(List.of(first.journalBytes(), second.journalBytes())).containsOnly(500L);
    }
    assertThat(first.journalBytes()).isEqualTo(1_000);
  }

  @Test
  void keysThatOneClientHoldsAreNotThereForAnotherBeyondASmallPart() {
    SharedRoom.Part small = room.new Part();
    try (SharedRoom.Part large = room.new Part()) {
      assertThat(large.maxKeys(500)).isEqualTo(800);
      assertThat(small.maxKeys(10)).isEqualTo(300);
      assertThat(large.maxKeys(790)).isEqualTo(790);
      assertThat(small.maxKeys(10)).isEqualTo(100);
    }
    assertThat(small.maxKeys(10)).isEqualTo(800);
  }
}
