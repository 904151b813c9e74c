// The job that the demo and the screenshots play: what a model would send to add rate limiting to a server.
import { bash, todo } from "../__test__/support/model.mjs";

export const PROMPT = "Add rate limiting to the API server.";

const say = (text) => bash(`echo '${text}'`);
const move = (changes) => todo({ action: "transition", ...changes });

export const FIRST_HALF = [
  [
    "This touches several parts, so I will plan it first.",
    todo({
      action: "set",
      phases: [
        { name: "Explore", tasks: ["Read the request middleware chain", "Check how clients are identified"] },
        {
          name: "Build",
          tasks: [
            "Implement the token bucket",
            "Choose the default limits",
            "Wire the limiter into the router",
            "Send Retry-After with each refusal",
          ],
        },
        { name: "Verify", tasks: ["Test refill and burst behaviour", "Document the limits in the README"] },
      ],
      transitions: [
        { id: 5, description: "Before auth, so that failed logins count too.", blockedBy: [3] },
        { id: 6, blockedBy: [5] },
      ],
      start: [1],
    }),
    say("src/middleware.rs: log, auth, route"),
  ],
  [move({ done: [1], start: [2] }), say("clients send x-api-key")],
  [move({ done: [2], start: [3] }), say("wrote src/bucket.rs")],
  [
    move({
      done: [3],
      transitions: [
        { id: 4, status: "waiting", activeForm: "needs the traffic figures" },
        { id: 5, status: "in_progress", activeForm: "adding the 429 path" },
      ],
    }),
    say("edited src/router.rs"),
  ],
  "The limiter is going in. What should the default limit be?",
];

export const ANSWER = "100 requests a minute.";

export const SECOND_HALF = [
  [move({ done: [4, 5], start: [6] }), say("edited src/errors.rs")],
  [move({ done: [6], start: [7] }), say("test result: ok. 14 passed")],
  [move({ done: [7], start: [8] }), say("edited README.md")],
  move({ done: [8] }),
  "Rate limiting is in: 100 requests a minute for each API key.",
];
