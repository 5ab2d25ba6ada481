package dev.winnow.proxy.postgres.backend;

import dev.winnow.proxy.postgres.message.Diagnostic;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The answers that the server owes, in order. The client's thread adds, and the relay's takes. */
final class PendingResponses {
  private final Deque<PendingResponse> queue = new ArrayDeque<>();
  private final Deque<Runnable> undos = new ArrayDeque<>();
  private volatile @Nullable Diagnostic skipsAfter;
  private volatile boolean anyUndo;
  private boolean lost;

  /** False if the server would skip the message, so that it need not be sent. */
  synchronized boolean add(PendingResponse answer) {
    if (answer.request == 'S') {
      skipsAfter = null;
    } else if (skipsAfter != null) {
      drop(answer, skipsAfter);
      return false;
    }
    queue.add(answer);
    return true;
  }

  synchronized @Nullable PendingResponse first() {
    return queue.peek();
  }

  /** The error after which the server skips all until it is sent a Sync; null if it does not. */
  @Nullable Diagnostic skipsAfter() {
    return skipsAfter;
  }

  /** Whether the server may hold an answer back until it is sent a Flush. */
  synchronized boolean heldBack() {
    return !queue.isEmpty() && queue.getLast().extended();
  }

  synchronized void answered() {
    queue.remove();
    if (queue.isEmpty()) {
      notifyAll();
    }
  }

  synchronized void failed(Diagnostic error) {
    PendingResponse first = queue.element();
    first.error = error;
    first.awaitsData = false;
    if (first.extended()) {
      while (!queue.isEmpty() && queue.element().request != 'S') {
        drop(queue.remove(), error);
      }
      skipsAfter = queue.isEmpty() ? error : null;
      notifyAll();
    }
  }

  synchronized void awaitsData(PendingResponse answer, boolean awaits) {
    answer.awaitsData = awaits;
    notifyAll();
  }

  synchronized boolean awaitsData(PendingResponse answer) {
    return answer.awaitsData;
  }

  synchronized void connectionLost() {
    lost = true;
    notifyAll();
  }

  /**
   * Waits until nothing is owed, or the server waits for a COPY's data.
   *
   * @return false if the connection was lost first
   */
  synchronized boolean await() throws InterruptedIOException {
    try {
      while (!queue.isEmpty() && !queue.element().awaitsData) {
        if (lost) {
          return false;
        }
        wait();
      }
      return true;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Takes back, latest first, what was noted of messages that came to nothing. */
  void undo() {
    if (anyUndo) {
      synchronized (this) {
        anyUndo = false;
        undos.forEach(Runnable::run);
        undos.clear();
      }
    }
  }

  private void drop(PendingResponse answer, Diagnostic error) {
    answer.error = error;
    if (answer.undo != null) {
      undos.push(answer.undo);
      anyUndo = true;
    }
  }
}
