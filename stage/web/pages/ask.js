// A request that gives up, since a phone that has left the network is told nothing.
export async function ask(path, options, read) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), 2500);
  try {
    const answer = await fetch(path, { ...options, signal: patience.signal });
    return { status: answer.status, body: answer.ok ? await read(answer) : await answer.text() };
  } catch (error) {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
  }
}

export const wait = (ms) => new Promise((done) => setTimeout(done, ms));
