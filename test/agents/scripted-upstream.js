// A server whose every line is written by the test: it joins its standard input and output to a port on loopback.
import { connect } from 'node:net';

const socket = connect(Number(process.argv[2]), '127.0.0.1');
socket.write(`${JSON.stringify(process.env)}\n`);
process.stdin.pipe(socket).pipe(process.stdout);
