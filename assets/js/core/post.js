// Requests outside Dash's callbacks. Their content travels in the body, so that no graph's id reaches a log.

/**
 * Repeats the request, or the response's `nextRequest`, while the status is 202, passing each body to `onProgress`.
 * Throws a user-facing Error, which has a `status` if the app itself refused, and not a proxy or the network.
 */
export async function postJson(path, content, signal, onProgress) {
  const body = JSON.stringify(content);
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  for (;;) {
    const response = await fetch(path, options).catch(() => {
      throw new Error("The server could not be reached. Try again in a moment.");
    });
    if (response.status === 200) return response;
    const payload = await response.json().catch(() => ({}));
    const error = new Error(payload.error ?? "The server refused this. Reload the page.");
    if (response.status !== 202) throw Object.assign(error, payload.error && { status: response.status });
    if (payload.nextRequest) options.body = JSON.stringify(payload.nextRequest);
    await onProgress?.(payload);
  }
}
