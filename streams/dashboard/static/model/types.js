/** What the server sends, as far as the pages use it. See docs/protocol.md. */

/**
 * @typedef {object} Member A person, as the state has them.
 * @property {string} id
 * @property {string} name
 * @property {string[]} merged
 * @property {string | null} role
 * @property {boolean} present
 * @property {boolean} in_group
 * @property {boolean} quiet
 * @property {number} acts
 * @property {number} words
 * @property {number} turns
 * @property {number} chats
 * @property {number} share
 * @property {number} word_share
 * @property {number} recent_acts
 * @property {number[]} lately Acts in the latest windows.
 * @property {number | null} silent_seconds
 * @property {number} silent_acts
 */

/** @typedef {{ lag: number, acts: number, low: number, high: number, p_silent: number }} Outlook */
/** @typedef {{ speakers: Record<string, Outlook[]>, reasons: Record<string, string[]> }} Forecast */

/**
 * @typedef {object} Alert
 * @property {string} id
 * @property {string} kind
 * @property {string | null} speaker
 * @property {string[]} names
 * @property {string} message
 * @property {Record<string, unknown>} evidence
 */

/**
 * @typedef {object} Chapter
 * @property {number} number
 * @property {number | null} start
 * @property {number} first_line
 * @property {string} title
 * @property {string | null} lead
 * @property {Record<string, number>} shares
 */

/**
 * @typedef {object} State
 * @property {string} meeting
 * @property {number} seq
 * @property {number} revision
 * @property {string | null} title
 * @property {string | null} date
 * @property {string | null} series
 * @property {string | null} language
 * @property {string} headline
 * @property {string[]} review For a participant, after the end.
 * @property {boolean} ended
 * @property {number | null} time
 * @property {number} utterances
 * @property {number} acts
 * @property {number} windows
 * @property {number | null} equal_share
 * @property {Member[]} people
 * @property {[string, string, number][]} turns
 * @property {Alert[]} alerts
 * @property {{ kind: string | null, speaker: string | null }[]} muted
 * @property {Forecast | null} forecast
 * @property {Chapter[]} chapters
 */

/**
 * @typedef {object} Line
 * @property {string} id
 * @property {string | null} speaker
 * @property {string} text
 * @property {number | null} start
 * @property {number | null} end
 * @property {number} forward_flow
 * @property {number} words
 */

/**
 * @typedef {object} PastWindow
 * @property {number | null} start
 * @property {number | null} end
 * @property {Record<string, number>} counts
 * @property {[string, string, number][]} turns
 */

/** An alert, and when it was raised.
 * @typedef {{ alert: Alert, afterwards: string, raised_line: number, raised_time: number | null }} Episode
 */

/**
 * @typedef {object} Listing A meeting, as the server lists it.
 * @property {string} id
 * @property {string | null} title
 * @property {string | null} date
 * @property {string | null} series
 * @property {string | null} language
 * @property {boolean} ended
 * @property {boolean} listening
 * @property {number} started_at
 * @property {number} utterances
 * @property {string[]} speakers
 * @property {{ acts: number, seconds: number | null, people: Member[] } | null} totals
 */

/**
 * @typedef {object} AudioStatus
 * @property {boolean} listening
 * @property {"off" | "loading" | "listening" | "paused" | "finishing"} state
 * @property {{ what: string, done: number, total: number } | null} loading
 * @property {number} lag
 * @property {{ speaker: string | null, source: string, state: string }[]} streams
 * @property {boolean} voices
 * @property {string | null} notice
 * @property {number | null} people
 * @property {string | null} tapped
 */

/**
 * @typedef {object} Link A person's private link, or with no speaker the invitation.
 * @property {string} id
 * @property {string | null} speaker
 * @property {string} token
 * @property {string} url
 * @property {string} qr
 * @property {number} expires_at In Unix ms.
 */

/**
 * @typedef {object} Job An import.
 * @property {string} id
 * @property {string} name
 * @property {"running" | "done" | "failed"} state
 * @property {string} step What it is doing.
 * @property {number} done
 * @property {number} total
 * @property {string[]} meetings
 * @property {boolean} duplicate
 * @property {string[]} notes
 * @property {{ code: string, message: string, option?: string | null, choices?: string[] } | null} error
 */

/**
 * @typedef {object} ServerInfo
 * @property {boolean} tokens_required
 * @property {string | null} share_url
 * @property {boolean} audio
 * @property {string} command
 * @property {number} max_transcript_bytes
 * @property {number} max_recording_bytes
 */

/** What a token is for. @typedef {{ role: string, meeting: string | null, speaker: string | null }} Grant */

/**
 * Someone's entry in a map by name. A person may be called "constructor".
 * @template T
 * @param {Record<string, T> | undefined} map
 * @param {string} name
 */
export function entry(map, name) {
  return map && Object.hasOwn(map, name) ? map[name] : undefined;
}
