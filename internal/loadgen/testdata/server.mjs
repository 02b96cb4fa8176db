// Node's servers, for the tests. Arguments: the protocol, the port, and the certificate with its key.
import { readFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";

const [protocol, port, file] = process.argv.slice(2);
const tls = { cert: readFileSync(file), key: readFileSync(file) };
const large = Buffer.alloc(300000, "0123456789");

function handle(request, response) {
  request.resume().on("end", () => response.end(request.url === "/large" ? large : "Hello World"));
}

const servers = {
  http: () => http.createServer(handle),
  https: () => https.createServer(tls, handle),
  h2c: () => http2.createServer(handle),
  h2: () => http2.createSecureServer(tls, handle),
};
servers[protocol]().listen(Number(port), "127.0.0.1");
