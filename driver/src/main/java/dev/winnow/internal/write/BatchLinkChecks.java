package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Table;

/**
 * The option {@code linkChecks=batch}: one statement locks a batch's parents, and inserts its rows
 * in the role of a replica, for which PostgreSQL fires no foreign key's trigger.
 */
public final class BatchLinkChecks {
  static final String ROLE = "'session_replication_role'";

  private BatchLinkChecks() {}

  /**
   * Fails if the options ask for them, and the user may not take that role.
   *
   * @param idle whether no transaction is open
   */
  public static void requireAllowed(Probes probes, Options options, boolean idle)
      throws DatabaseError {
    if (!wanted(probes, options) || mayTakeRole(probes, idle)) {
      return;
    }
    String user =
        probes.backend().query("SELECT pg_catalog.quote_ident(CURRENT_USER)").get(0).get(0);
    throw DatabaseError.misconfigured(
        "linkChecks=batch needs a privilege that this user lacks. Leave the option out, or have a superuser run, on PostgreSQL 15 or later: GRANT SET ON PARAMETER session_replication_role TO "
            + user);
  }

  /** The role switches off all triggers, also those that a default's function would set off. */
  static boolean suit(Probes probes, Options options, Table table) {
    return wanted(probes, options)
        && !table.constraints().isEmpty()
        && table.constraints().size() == table.facts().foreignKeys().size()
        && !table.has(TableTrait.LINKS_UNCHECKED)
        && !table.has(TableTrait.CALLS_FUNCTIONS);
  }

  private static boolean wanted(Probes probes, Options options) {
    return options.linkChecks() == Options.LinkChecks.BATCH && probes.dialect().has(Trait.COPY);
  }

  /** It is tried, since hosted servers allow it by rules that the catalog does not show. */
  private static boolean mayTakeRole(Probes probes, boolean idle) throws DatabaseError {
    Probes.Probe<?> trial =
        () ->
            probes
                .backend()
                .select(
                    Sql.of(
                        "SELECT pg_catalog.set_config(%s, pg_catalog.current_setting(%1$s), true)"
                            .formatted(ROLE)));
    try {
      return (idle ? trial.run() : probes.attempt(trial, probes.dialect()::deniesAccess)) != null;
    } catch (DatabaseError error) {
      if (probes.dialect().deniesAccess(error)) {
        return false;
      }
      throw error;
    }
  }
}
