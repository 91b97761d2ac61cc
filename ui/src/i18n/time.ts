import { t } from "i18next";
import { useEffect, useState } from "react";
import { locale } from ".";

const MINUTE = 60_000;

function formatsFor(locale: string) {
  return {
    locale,
    relative: new Intl.RelativeTimeFormat(locale, { style: "short" }),
    absolute: new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" }),
    clock: new Intl.DateTimeFormat(locale, { timeStyle: "short" }),
    brief: new Intl.NumberFormat(locale, { notation: "compact" }),
    number: new Intl.NumberFormat(locale, { maximumFractionDigits: 1 }),
  };
}

let cached: ReturnType<typeof formatsFor> | undefined;

function formats() {
  if (cached?.locale !== locale()) cached = formatsFor(locale());
  return cached;
}

export function formatNumber(value: number): string {
  return formats().number.format(value);
}

/** Intl sets no space between a number and a Chinese unit, where the window's own strings do. */
const spaced = (text: string) => text.replace(/(\d)(\p{Script=Han})/u, "$1 $2");

/** As in 740K. */
export function formatBriefly(value: number): string {
  return spaced(formats().brief.format(value));
}

export function formatMinutes(total: number): string {
  const [hours, minutes] = [Math.floor(total / 60), total % 60];
  if (hours === 0) return t("time.minutes", { minutes });
  return minutes === 0 ? t("time.hours", { hours }) : t("time.hoursAndMinutes", { hours, minutes });
}

export function formatSeconds(total: number): string {
  const seconds = Math.round(total);
  return seconds < 60 ? t("time.seconds", { seconds }) : formatMinutes(Math.round(seconds / 60));
}

/** In one unit, for where room is short. */
export function formatMinutesBriefly(total: number): string {
  return total < 60 ? formatMinutes(total) : t("time.hours", { hours: formatNumber(total / 60) });
}

/** A sum of estimates is not exact to the minute. */
export function formatRoughMinutes(total: number): string {
  if (total < 120) return formatMinutes(total);
  return total < 600 ? formatMinutesBriefly(total) : formatMinutes(Math.round(total / 60) * 60);
}

export function formatDate(time: number): string {
  return formats().absolute.format(time);
}

/** With its date, unless that is today's. */
export function formatTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return isToday ? formats().clock.format(time) : formatDate(time);
}

export function useMinutesSince(time: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE / 2);
    return () => clearInterval(timer);
  }, []);
  return Math.floor((now - time) / MINUTE);
}

/** The time since `time` in one unit, kept up to date. */
export function useAge(time: number): string {
  const minutes = useMinutesSince(time);
  if (minutes < 1) return t("time.underAMinute");
  if (minutes < 120) return t("time.minutes", { minutes });
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? t("time.hours", { hours }) : t("time.days", { days: Math.floor(hours / 24) });
}

function formatAgo(count: number, unit: Intl.RelativeTimeFormatUnit): string {
  return spaced(formats().relative.format(-count, unit));
}

/** How long ago `time` was, kept up to date. */
export function useAgo(time: number): string {
  const minutes = useMinutesSince(time);
  if (minutes < 1) return t("time.justNow");
  if (minutes < 60) return formatAgo(minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? formatAgo(hours, "hour") : formatAgo(Math.floor(hours / 24), "day");
}
