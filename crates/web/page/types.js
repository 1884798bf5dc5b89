// The shapes of the wire's messages, and of what the page makes of them. Only the type checker
// reads this file. `docs/protocol.md` says what each field means.

/**
 * @typedef {{x: number, y: number}} Cell
 * @typedef {{rows: number, cols: number}} Size
 * @typedef {'up' | 'right' | 'down' | 'left'} Direction
 * @typedef {{size: Size, wrap: boolean}} Board
 *
 * @typedef {object} Settings Only those that the page looks at. `protocol.js` lists them all.
 * @property {string} mode
 * @property {Size} size
 * @property {number} seats
 * @property {number} bots
 * @property {boolean} wrap
 * @property {boolean} isSolo
 * @property {boolean} isPrivate
 * @property {number} firstTo
 * @property {number} teams
 * @property {number} roundSecs
 * @property {string | null} map
 *
 * @typedef {Partial<Settings>} Options
 *
 * @typedef {object} Join
 * @property {string} name
 * @property {boolean} isSpectator
 * @property {string | null} room Null for a solo game.
 * @property {Options} options
 * @property {number[] | null} token
 * @property {string | null} colour
 * @property {number[] | null} key
 * @property {string | null} nameCode
 * @property {boolean} canAskForCode
 * @property {boolean} mustBeNew
 * @property {boolean} mustExist
 * @property {"no" | "ask" | "yes"} nameClaim This says what to do if someone else has scored under the name.
 * @property {boolean} mayOverflow No room has been named, so a copy of `main` will do.
 *
 * @typedef {{kind: 'join', join: Join}
 *   | {kind: 'listRooms'}
 *   | {kind: 'listStandings', room: string | null, sinceSecs: number | null}
 *   | {kind: 'protect', name: string, code: string | null}} Request
 *
 * @typedef {{direction: Direction, tick: number}} Turn
 *
 * @typedef {{kind: 'ack', count: number}
 *   | {kind: 'turn', turn: Turn}
 *   | {kind: 'turnsSent', tick: number}
 *   | {kind: 'respawn' | 'leave' | 'start' | 'end' | 'active'}
 *   | {kind: 'pause' | 'ready' | 'lock', isOn: boolean}
 *   | {kind: 'say' | 'kick' | 'kickSpectator' | 'handOver', text: string}
 *   | {kind: 'team', team: number}
 *   | {kind: 'colour', colour: string}
 *   | {kind: 'set', options: Options}} Intent
 *
 * @typedef {object} PackedSnake
 * @property {number} seat
 * @property {Cell} head
 * @property {Direction[]} steps
 * @property {number} stacked
 * @property {Direction} heading
 * @property {number} score
 * @property {number} wait
 * @property {number} lead
 * @property {number} turnsDone
 *
 * @typedef {object} Player
 * @property {number} seat
 * @property {number} id
 * @property {string} name
 * @property {boolean} isBot
 * @property {boolean} isAway
 * @property {number | null} pingMs
 * @property {number} wins
 * @property {string} colour
 * @property {number | null} team
 * @property {boolean} isReady
 * @property {boolean} isOwner
 * @property {number} points
 *
 * @typedef {object} Result
 * @property {string} name
 * @property {string} colour
 * @property {number | null} team
 * @property {number} wins
 * @property {number} kills
 * @property {number} fruit
 * @property {boolean} isChampion
 * @property {number} place
 * @property {number} points
 *
 * @typedef {object} Match
 * @property {number} firstTo
 * @property {string} state
 * @property {number} round
 * @property {boolean} isLocked
 * @property {number | null} resumesIn
 * @property {Result[]} results
 * @property {Note | null} note
 * @property {TeamScore[]} teams
 * @property {boolean} hasStandIn
 *
 * @typedef {{text: string, secondsLeft: number | null}} Note
 * @typedef {{team: number, wins: number, points: number}} TeamScore
 * @typedef {{rank: number, name: string, points: number, matches: number, won: number,
 *   rating: number}} Standing
 * @typedef {{headline: string | null, standings: Standing[], month: Standing[]}} Today
 * @typedef {{mode: string, map: string | null, gold: Cell[], fangs: number[]}} PartyRound
 * @typedef {{id: number, by: number, at: Cell, lost: number}} Bite
 * @typedef {(string | {name: string, colour: string | undefined})[]} Sentence Its names have colours.
 * @typedef {{tick: number, snakes: PackedSnake[], fruit: Cell[]}} Frame
 * @typedef {{tick: number, snakes: Splice<PackedSnake>[], headings: Direction[], eaters: number[],
 *   tailsStay: boolean, fruit: Splice<Cell>[], deaths: Omit<Death, "name">[]}} FrameChanges
 * @typedef {{reason: string, text: string}} Refusal
 * @typedef {{name: string, settings: Settings, hasChat: boolean}} RoomInfo
 * @typedef {{phase: string, until: number | null, inset: number, isTimed: boolean}} Round
 * @typedef {{periodMs: number, isPaused: boolean, round: Round | null, resumesIn: number | null}} Status
 * @typedef {{seat: number, kills: number, fruit: number, roundFruit: number, total: number,
 *   lastScore: number}} Tally
 * @typedef {{best: number, rank: number | null, isNewBest: boolean} | {unsaved: string}} SavedScore
 * @typedef {{placeInLine: number | null, lastScore: number | null, savedScore: SavedScore | null,
 *   best: number, hasControls: boolean, leadMs: number | null}} Personal
 * @typedef {{id: number, name: string, cause: string, by: number | null, at: Cell,
 *   score: number}} Death
 * @typedef {{winner: number | null}} Outcome
 * @typedef {{name: string, text: string, colour: string | null, isFromHost: boolean}} ChatLine
 * @typedef {{name: string, settings: Settings, players: number, spectators: number}} Listing
 * @typedef {{port: number, url: string | null}} WebPage
 *
 * @typedef {{kind: 'heartbeat' | 'done' | 'protectsNames' | 'unknown'}
 *   | {kind: 'frame', value: Frame}
 *   | {kind: 'frameChanges', value: FrameChanges}
 *   | {kind: 'refusal', value: Refusal}
 *   | {kind: 'welcome', value: {id: number, token: number[]}}
 *   | {kind: 'room', value: RoomInfo}
 *   | {kind: 'status', value: Status}
 *   | {kind: 'roster', value: Player[]}
 *   | {kind: 'stones', value: {kept: number, added: Cell[]}}
 *   | {kind: 'watching' | 'walls' | 'line' | 'sshPort', value: number}
 *   | {kind: 'personal', value: Personal}
 *   | {kind: 'death', value: Death}
 *   | {kind: 'outcome', value: Outcome}
 *   | {kind: 'listing', value: Listing}
 *   | {kind: 'tallies', value: Tally[]}
 *   | {kind: 'match', value: Match | null}
 *   | {kind: 'chat', value: ChatLine}
 *   | {kind: 'notice' | 'address' | 'nameCode' | 'silenced', value: string}
 *   | {kind: 'standing', value: Standing}
 *   | {kind: 'today', value: Today}
 *   | {kind: 'party', value: PartyRound | null}
 *   | {kind: 'bite', value: Bite}
 *   | {kind: 'webPage', value: WebPage}} Update
 *
 * @typedef {PackedSnake & {player: Player, body: Cell[], hasFang: boolean}} Snake
 *
 * @typedef {object} Snapshot All that is known at one tick.
 * @property {number} tick
 * @property {RoomInfo} room
 * @property {Settings} settings
 * @property {number} periodMs
 * @property {boolean} isPaused
 * @property {number | null} resumesIn
 * @property {Round | null} round
 * @property {Outcome | null} outcome
 * @property {Match | null} match
 * @property {Today} today
 * @property {Player[]} players
 * @property {Tally[]} tallies
 * @property {number} inLine These are among the spectators.
 * @property {number} spectators
 * @property {Snake[]} snakes
 * @property {string} mode In a party's match, the mode and the map are those of the round.
 * @property {string | null} map
 * @property {Cell[]} fruit
 * @property {Cell[]} gold
 * @property {Bite[]} bites
 * @property {Cell[]} stones They start with the map's walls.
 * @property {number} wallCount
 * @property {Death[]} deaths Since the snapshot before.
 * @property {ChatLine[]} chat
 * @property {Player | undefined} you
 * @property {Snake | undefined} yourSnake
 * @property {boolean} hasControls You are the owner, or stand in for them.
 * @property {Personal} personal
 *
 * @typedef {{body: Cell[], facing: Direction, eaten: Cell[]}} Prediction
 *
 * @typedef {{place: number, player: Player, score: number | null, latestScore: number, total: number, kills: number,
 *   roundFruit: number}} PlayerRank
 * @typedef {TeamScore & {members: PlayerRank[], roundFruit: number}} TeamRank
 *
 * @typedef {'new' | 'solo' | 'open' | 'main'} RoomKind
 * @typedef {{name: string, label: string, phrase: string, choices: {value: string, phrase: string}[]}} FormRow
 *
 * @typedef {object} Form The server's answer at `choices.json`.
 * @property {FormRow[]} rows
 * @property {string | null} note What else the last choice has changed.
 * @property {Options} options What the rows come to.
 * @property {Options} wanted What has been chosen, which is to be sent back with the next choice.
 */

/**
 * @template Item
 * @typedef {{keep: number, remove: number, insert: Item[]}} Splice
 */

export {};
