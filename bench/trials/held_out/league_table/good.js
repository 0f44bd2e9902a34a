'use strict';
// A league's table from its matches. A side is { team, goals }.

const possible = (goals) => Number.isInteger(goals) && goals >= 0 && goals < 100;
const earned = (own, other) => [0, 1, 3][Math.sign(own - other) + 1];

function results({ home, away, status }) {
  if (home.team === away.team) throw new RangeError('a team cannot play itself');
  if (status === 'postponed') return [[home.team, 0, 0, 0], [away.team, 0, 0, 0]];
  const forfeit = status === 'forfeit';
  const stands = !forfeit || home.goals - away.goals > 3;
  const [h, a] = stands ? [home.goals, away.goals] : [3, 0];
  if (![h, a].every(possible)) throw new RangeError('impossible score');
  return [[home.team, earned(h, a), h, a], [away.team, forfeit ? -1 : earned(a, h), a, h]];
}

const margin = (row) => row.scored - row.conceded;
const byMerit = (a, b) => b.points - a.points || margin(b) - margin(a) || b.scored - a.scored;
const byName = (a, b) => (a.team < b.team ? -1 : 1);

function table(matches) {
  const totals = new Map();
  for (const [team, ...figures] of matches.flatMap(results)) {
    totals.set(team, (totals.get(team) || [0, 0, 0]).map((sum, i) => sum + figures[i]));
  }
  const rows = [...totals].map(([team, [points, scored, conceded]]) => ({ team, points, scored, conceded }));
  rows.sort((a, b) => byMerit(a, b) || byName(a, b));
  return rows.map((row) => ({ ...row, rank: rows.findIndex((other) => byMerit(other, row) === 0) + 1 }));
}

const qualified = (matches, places) =>
  table(matches).filter((row) => row.rank <= places).filter((row) => row.points > 0).map((row) => row.team);

module.exports = { table, qualified };
