// Runs the jobs that come on standard input, one JSON object a line, and answers each.
const readline = require('node:readline');

async function serve(run) {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const answer = await run(JSON.parse(line)).then(
      (result) => ({ result: result ?? null }),
      (error) => ({ error: describe(error) }),
    );
    console.log(JSON.stringify(answer));
  }
}

function describe(error) {
  const cause = error.cause ?? error.parent ?? error;
  return `${error.name}: ${cause.sqlState ?? cause.code} ${cause.message}`;
}

function failure(promise) {
  return promise.then(() => {
    throw new Error('It did not fail');
  }, describe);
}

module.exports = { serve, failure };
