package dev.winnow.it.frameworks;

import dev.winnow.it.servers.Database;
import javax.sql.DataSource;

/** A Winnow URL inside a pool that calls {@code beginRequest()}. */
class HikariRequestBoundariesTest extends PoolCases {
  HikariRequestBoundariesTest(Database kind) {
    super(kind);
  }

  @Override
  DataSource start(int stopOnErrors) {
    pool = Pools.ofOneWithRequestBoundaries(url("stopOnErrors=" + stopOnErrors));
    return pool;
  }
}
