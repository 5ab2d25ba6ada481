package dev.winnow.proxy;

import dev.winnow.proxy.mysql.MySqlProtocol;
import dev.winnow.proxy.postgres.PostgresProtocol;
import dev.winnow.proxy.server.Protocol;
import dev.winnow.proxy.server.settings.Target;

/** Picks the wire protocol of a target. */
final class Protocols {
  private Protocols() {}

  static Protocol of(Target target) {
    return target.family() == Target.Family.MYSQL ? mysql() : postgres();
  }

  private static Protocol mysql() {
    return new MySqlProtocol();
  }

  private static Protocol postgres() {
    return new PostgresProtocol();
  }
}
