package dev.winnow.it.frameworks;

import dev.winnow.it.servers.Database;
import javax.sql.DataSource;

/** A Winnow URL inside a pool that, as by default, does not tell the driver of borrowings. */
class HikariDefaultsTest extends PoolCases {
  HikariDefaultsTest(Database kind) {
    super(kind);
  }

  @Override
  DataSource start(int stopOnErrors) {
    pool = Pools.ofOne(url("stopOnErrors=" + stopOnErrors));
    return pool;
  }
}
