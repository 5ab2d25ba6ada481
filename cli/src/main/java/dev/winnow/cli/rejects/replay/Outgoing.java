package dev.winnow.cli.rejects.replay;

import dev.winnow.internal.backend.Column;
import java.util.List;
import java.util.Map;

/**
 * One row, ready to be sent.
 *
 * @param asked the generated keys to read back
 * @param given the other keys that differ from those that its children know
 */
record Outgoing(
    ReplayEntry entry,
    String sql,
    List<RecordedParameters.Binding> bindings,
    List<Column> asked,
    Map<String, RecordedValue> given) {}
