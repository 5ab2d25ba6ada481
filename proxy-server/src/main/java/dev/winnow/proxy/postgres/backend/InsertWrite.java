package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.rows.OutgoingInsert;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes rows of INSERT texts in one round trip, and matches the answers with them. */
final class InsertWrite implements PreparedWrite {
  private final ServerConnection server;
  private final OwnStatements statements;
  private final ExpectedResults expected;
  private final WriteOptions writeOptions;
  private final List<OutgoingInsert> pieces;
  private final @Nullable UnaryOperator<String> keyQuery;

  InsertWrite(
      ServerConnection server,
      OwnStatements statements,
      ExpectedResults expected,
      List<WireRow> rows,
      WriteOptions writeOptions) {
    this.server = server;
    this.statements = statements;
    this.expected = expected;
    this.writeOptions = writeOptions;
    List<String> keys =
        writeOptions.readBack().stream()
            .map(column -> server.dialect().quote(column.name()))
            .toList();
    this.keyQuery = keys.isEmpty() ? null : server.flavor().keyQuery(keys);
    this.pieces =
        OutgoingInsert.of(
            rows, writeOptions.mergeLimits(), keyQuery == null ? keys : List.of(), false);
  }

  @Override
  public boolean oneStatement() {
    return pieces.size() == 1 && (pieces.get(0).rows().size() == 1 || !reads(pieces.get(0)));
  }

  @Override
  public List<WriteResult> write() throws DatabaseError {
    boolean several = pieces.size() > 1 || pieces.get(0).rows().size() > 1;
    return writeOptions.answered()
        ? server.notices().keepUnlessRetried(several, this::writeAll)
        : writeAll();
  }

  private List<WriteResult> writeAll() throws DatabaseError {
    Exchange exchange = send();
    List<WriteResult> results = new ArrayList<>();
    for (int i = 0; i < pieces.size(); i++) {
      align(pieces.get(i), exchange.answers().get(i), results);
    }

    return results;
  }

  /** Runs the rows of one statement, and gives its answer as a whole. */
  WriteResult writeWhole() throws DatabaseError {
    Exchange exchange = server.notices().keep(this::send);
    Exchange.Answer answer = exchange.answers().get(0);
    RowDescription shape = answer.shape();
    if (shape != null && !expected.fit(pieces.get(0).insert(), shape)) {
      throw ServerError.resultChanged(server.parameters());
    }
    return new WriteResult(
        answer.count(),
        Map.of(),
        shape == null ? null : new ReturnedRows(shape, formats(pieces.get(0)), answer.rows()));
  }

  private Exchange send() throws DatabaseError {
    if (writeOptions.answered()) {
      server.checkCancelled();
    }
    List<OwnStatement> requests = new ArrayList<>(pieces.size());
    for (OutgoingInsert piece : pieces) {
      List<Argument> arguments = new ArrayList<>(piece.parameters().size());
      for (Parameter parameter : piece.parameters()) {
        arguments.add(Argument.of(parameter, server.charset()));
      }
      Formats results = reads(piece) ? formats(piece) : null;
      String sql = keyQuery == null ? piece.sql() : keyQuery.apply(piece.sql());
      requests.add(new OwnStatement(sql, piece.marked(), arguments, results, null));
    }
    try {
      return statements.run(requests);
    } catch (DatabaseError error) {
      throw ServerError.blameParameter(error, server.dialect());
    }
  }

  private boolean reads(OutgoingInsert piece) {
    return piece.insert().returnsRows() || !writeOptions.readBack().isEmpty();
  }

  private Formats formats(OutgoingInsert piece) {
    return expected.formats(piece.insert(), writeOptions.readBack().size());
  }

  private void align(OutgoingInsert piece, Exchange.Answer answer, List<WriteResult> results)
      throws DatabaseError {
    int rows = piece.rows().size();
    long count = keyQuery == null ? answer.count() : answer.rows().size();
    RowDescription shape = answer.shape();
    RowDescription shown =
        shape == null ? null : shape.first(shape.width() - writeOptions.readBack().size());
    // While the rows can still be undone.
    if (shown != null && writeOptions.answered() && !expected.fit(piece.insert(), shown)) {
      throw ServerError.resultChanged(server.parameters());
    }
    if (count == 0) {
      results.addAll(Collections.nCopies(rows, WriteResult.NONE));
    } else if (shown != null && answer.rows().size() == rows) {
      Formats formats = formats(piece);
      for (int i = 0; i < rows; i++) {
        List<byte @Nullable []> row = answer.rows().get(i).subList(0, shown.width());
        results.add(
            new WriteResult(
                1,
                answer.keys(i, writeOptions.readBack(), server.charset()),
                row.isEmpty() ? null : new ReturnedRows(shown, formats, List.of(row))));
      }
    } else if (shown != null && shown.width() > 0 && rows == 1 && !answer.rows().isEmpty()) {
      List<List<byte @Nullable []>> several =
          answer.rows().stream().map(row -> row.subList(0, shown.width())).toList();
      results.add(
          new WriteResult(count, Map.of(), new ReturnedRows(shown, formats(piece), several)));
    } else if (count == rows) {
      results.addAll(Collections.nCopies(rows, WriteResult.ONE));
    } else if (rows > 1
        && (!writeOptions.readBack().isEmpty()
            || (writeOptions.answered() && (piece.merged() || reads(piece))))) {
      throw DatabaseError.unaligned();
    } else {
      // Which rows an upsert or a trigger passed over is not known, and only the sum is told.
      results.add(new WriteResult(count, Map.of(), null));
      results.addAll(Collections.nCopies(rows - 1, WriteResult.NONE));
    }
  }
}
