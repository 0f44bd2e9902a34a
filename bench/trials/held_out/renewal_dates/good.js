'use strict';
// When subscriptions renew. A date is { year, month, day }, and January is 1.

const PLANS = new Map([['monthly', 1], ['quarterly', 3], ['yearly', 12], ['annual', 12]]);
const utc = (year, month, day) => new Date(Date.UTC(year, month - 1, day));
const fields = (date) => ({ year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() });
const daysBetween = (from, to) => (to - from) / 86400000;

function toDate({ year, month, day }) {
  if (!Number.isInteger(year) || year < 1970 || year > 2200) throw new RangeError('year out of range');
  const date = utc(year, month, day);
  const back = fields(date);
  if (back.year !== year || back.month !== month || back.day !== day) throw new RangeError('no such date');
  return date;
}

function anniversary({ year, month, day }, months) {
  const lastDay = utc(year, month + months + 1, 0).getUTCDate();
  return utc(year, month + months, Math.min(day, lastDay));
}

function locate(start, plan, today) {
  if (!PLANS.has(plan)) throw new TypeError(`unknown plan: ${plan}`);
  const [began, now] = [start, today].map(toDate);
  if (now < began) throw new RangeError('not started');
  if (today.year >= 2200) throw new RangeError('too far ahead');
  const step = PLANS.get(plan);
  const elapsed = (today.year - start.year) * 12 + today.month - start.month;
  const latest = elapsed - (elapsed % step);
  const months = anniversary(start, latest) > now ? latest : latest + step;
  return { began, now, end: anniversary(start, months) };
}

const nextRenewal = (start, plan, today) => fields(locate(start, plan, today).end);

function refundDays(start, plan, today) {
  const { began, now, end } = locate(start, plan, today);
  if (daysBetween(began, now) < 14) return daysBetween(began, end);
  const left = daysBetween(now, end);
  return left > 3 ? Math.min(left, 180) : 0;
}

module.exports = { nextRenewal, refundDays };
