export interface ChartSeries {
  key: string;
  name: string;
  /** A CSS colour. */
  color: string;
  /** Bars stack. */
  shape: 'bar' | 'line' | 'dashed';
}

export interface ChartPoint {
  /** On the axis. */
  tick: string;
  /** In the tooltip. */
  title: string;
  values: Record<string, number | null>;
}

export interface PlotProps {
  label: string;
  series: readonly ChartSeries[];
  points: ChartPoint[];
  unit: 'count' | 'ms';
  /** Told the indexes that a click or a drag covered. */
  onSelect?: (first: number, last: number) => void;
}
