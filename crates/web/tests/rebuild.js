// Checks that the page makes the same snapshots of two streams: WHOLE and CHANGES, which are files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Patcher } from "../page/changes.js";
import { decodeUpdate } from "../page/protocol.js";
import { SnapshotBuilder } from "../page/snapshot.js";

function rebuild(file) {
	const patcher = new Patcher();
	const builder = new SnapshotBuilder();
	const snapshots = [];
	let stream = readFileSync(file);
	while (stream.length > 0) {
		const end = 4 + stream.readUInt32BE(0);
		snapshots.push(builder.apply(decodeUpdate(patcher.expand(stream.subarray(4, end)))));
		stream = stream.subarray(end);
	}
	return snapshots.filter(Boolean);
}

const [expected, rebuilt] = process.argv.slice(2).map(rebuild);
assert.equal(rebuilt.length, expected.length);
for (const [index, snapshot] of expected.entries()) assert.deepEqual(rebuilt[index], snapshot);
console.log(expected.length);
