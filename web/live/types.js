// What the server tells the live page. Times are in pts. stream/live/ has the other side of each.

/** @typedef {{person: number, tier: string, start: number, end: number, value: string, sure: boolean}} Span */

/**
 * One person in one frame: each tier's raw and smoothed score, and the curvature change over five frames.
 * @typedef {{person: number, pts: number, tiers: Record<string, [number, number]>, change: number | null}} Scores
 */

/**
 * One frame. From `person` to `learned`, the keys are about the followed person.
 * @typedef {object} Result
 * @property {number} pts
 * @property {[number, number]} size
 * @property {import("../common/shapes.js").Layers} layers
 * @property {number | null} person
 * @property {[yaw: number, pitch: number, roll: number] | null} pose
 * @property {number} hands
 * @property {boolean} spelling By the provisional score.
 * @property {string[]} marked The other tiers that have a span now.
 * @property {number[]} near Indices into the manifold.
 * @property {number[]} learned
 * @property {Record<number, number[]>} boxes Everyone's head.
 * @property {Scores[]} provisional
 * @property {Scores[]} settled
 * @property {Span[]} under_way
 * @property {Span[]} ended
 */

/** @typedef {{person: number, name: string, hand: string, ignored: boolean, in_view: boolean, colour: string}} Person */
/** @typedef {{person: number, name: string, moment: number, word: string, sure: boolean, alternatives: string[]}} Word */

/**
 * @typedef {object} Status
 * @property {number} time Seconds since the server started.
 * @property {{name: string, state: string, message: string, wants_camera: boolean}} source
 * @property {{id: string | null, seconds: number, waiting: boolean} | null} recording
 * @property {{number: number, id: string | null, problem: string} | null} last_recording
 * @property {{title: string, signer: string}} details
 * @property {string} model
 * @property {string[]} tiers
 * @property {{count: number, edition: number, set_aside: boolean}} words
 * @property {Person[]} people
 * @property {number | null} chosen
 * @property {string[]} troubles
 * @property {{analysed: number, skipped: number}} frames
 * @property {boolean} thin
 */

export const PTS_PER_SECOND = 90000;
export const FINGERSPELLING = "fingerspelling";

/** @param {{person: number, name?: string}} who */
export const nameOf = ({ person, name }) => name || (person ? `Person ${person}` : "Someone");
