// Bun.serve with its router. Each route is a function, since Bun caches the bytes of a bare Response.
import type { BunRequest } from "bun";

type Routes = Bun.Serve.Routes<undefined, string>;
type Entry = { method: string; path: string; params: string[] };

const { HOST, PORT, WORKERS, SCENARIO, DELAY_MS, ROUTES = "" } = process.env;
const delay = Number(DELAY_MS);

function hello(): Response {
  return new Response("Hello World");
}

function greet(request: BunRequest): Response {
  return Response.json({ message: `Olá ${request.params.name}!!!` });
}

async function wait(): Promise<Response> {
  await Bun.sleep(delay);
  return hello();
}

function tableRoutes(entries: Entry[]): Routes {
  const routes: Routes = {};
  for (const [index, { method, path, params }] of entries.entries()) {
    const answer = (request: BunRequest): Response =>
      new Response([index, ...params.map((name) => request.params[name])].join(" "));
    routes[path] = method === "ALL" ? answer : { ...(routes[path] as object), [method]: answer };
  }
  return routes;
}

async function routes(): Promise<Routes> {
  if (SCENARIO === "api") return tableRoutes(await Bun.file(ROUTES).json());
  if (SCENARIO === "json") return { "/:name": greet };
  if (SCENARIO === "large") {
    const digits = Buffer.from(Array.from({ length: 20000 }, (_, number) => String(number).padStart(5, "0")).join(""));
    return { "/large": () => new Response(digits, { headers: { "Content-Type": "text/plain" } }) };
  }
  if (SCENARIO === "delay") return { "/rest/hello": delay > 0 ? wait : hello };
  return { "/": hello };
}

// This process is the first worker; the others share its port.
const others = Array.from({ length: Number(WORKERS) - 1 }, () =>
  Bun.spawn([process.execPath, import.meta.path], { env: { ...process.env, WORKERS: "1" }, stdout: "inherit" }),
);
process.on("SIGTERM", () => process.exit());
process.on("exit", () => {
  for (const worker of others) worker.kill();
});

Bun.serve({
  hostname: HOST,
  port: Number(PORT),
  reusePort: true,
  idleTimeout: 0,
  routes: await routes(),
  fetch: () => new Response(null, { status: 404 }),
});
