"""Look-alikes of what instruments and data services write. The numbers are made up."""

import pytest

from lsviz.tables import ReadOptions, default_roles, read, to_columns

STEPS = range(30)


def lines(template, steps=STEPS):
    return "".join(template.format(i=i, t=i / 10, y=2.5 * i + 1, year=1960 + i) + "\n" for i in steps)


def european(text):
    return text.replace(".", ",")


YEARS = range(1960, 1970)
WORLD_BANK = (
    '\ufeff"Data Source","World Development Indicators",\n\n"Last Updated Date","2025-07-01",\n\n'
    '"Country Name","Country Code","Indicator Name","Indicator Code",'
    + "".join(f'"{year}",' for year in YEARS)
    + "\n"
    + "".join(
        f'"{name}","{name[:3].upper()}","Population, total","SP.POP.TOTL",'
        + "".join(f'"{(year - 1900) ** 2 * ord(name[0]) if year >= since else ""}",' for year in YEARS)
        + "\n"
        for name, since in [
            ("Aruba", 1999),
            ("Benin", 1960),
            ("Egypt, Arab Rep.", 1961),
            ("Not classified", 1999),
            ("World", 1960),
            ("Zimbabwe", 1968),
        ]
    )
)
ONS = (
    '"Title","CPI RATE 2015=100"\n"CDID","D7G7"\n"Source dataset ID","MM23"\n"PreUnit",""\n"Unit","%"\n'
    '"Release date","20-03-2024"\n"Next release","17 April 2024"\n"Important notes",\n'
)
GISS_NAMES = "Year   Jan  Feb  Mar    J-D D-N    DJF  Year\n"
GISS_ROW = "{year}   -19  -25 {i:4}    -17 ***   ****  {year}"
SCOPE_SETTINGS = ["Record Length,3.0e+01", "Sample Interval,1e-01", "Trigger Point,12", ",", "Source,CH1"]
SCOPE_SETTINGS += [
    "Vertical Units,V",
    "Vertical Scale,2.0",
    "Model Number,TDS2012",
    "Firmware Version,FV:v22.11",
]
POINTS_SETTINGS = ['"Record Length",30,"Points"', '"Sample Interval",0.1,s', '"Trigger Time",0.4,s']


def beside(settings, blank, template):
    rows = lines(template).splitlines()
    return "".join(f"{left}{row}\n" for left, row in zip(settings + [blank] * 30, rows, strict=False))


# name: (text, rows, x, y, y in the last row, y's unit)
EXPORTS = {
    "phyphox": (
        '"Time (s)","Acceleration x (m/s^2)"\n' + lines("{t:.9E},{y:.9E}"),
        *(30, "Time (s)", "Acceleration x (m/s^2)", 73.5, "m/s^2"),
    ),
    "vernier text, two runs": (
        "Vernier Format 2\nCart.cmbl 5/5/2023 9:37:43 .\nRun 1\nTime\tPosition\tVelocity\nt\tx\tv\n"
        "s\tm\tm/s\n\n"
        + lines("{t}\t{y}\t0.4")
        + "\nVernier Format 2\nCart.cmbl 5/5/2023 9:37:43 .\nRun 2\nTime\tPosition\tVelocity\nt\tx\tv\n"
        "s\tm\tm/s\n\n" + lines("{t}\t{i}\t0.5", range(40)),
        *(30, "Time", "Position", 73.5, "m"),
    ),
    "vernier csv": (
        '"Data Set 1:Time(s)","Data Set 1:Force(N)"\n' + lines("{t},{y}"),
        *(30, "Data Set 1:Time(s)", "Data Set 1:Force(N)", 73.5, "N"),
    ),
    "pasco, runs of two lengths": (
        "Time (s) Run #1;Position (m) Run #1;Time (s) Run #2;Position (m) Run #2\n"
        + european(lines("{t:.3f};{y};{t:.3f};{i}", range(9)) + lines("{t:.3f};{y};;", range(9, 30))),
        *(30, "Time (s) Run #1", "Position (m) Run #1", 73.5, "m"),
    ),
    "pasco, runs above the names": (
        "Run #1\tRun #1\nTime (s)\tForce (N)\n" + lines("{t}\t{y}"),
        *(30, "Time (s)", "Force (N)", 73.5, "N"),
    ),
    "sparkvue": (
        "Date and Time Run 1,Time (s) Run 1,Temperature (°C) Run 1\n"
        + lines("03/14/2024 10:15:{i:02}.500 AM,{t},{y}"),
        *(30, "Date and Time Run 1", "Temperature (°C) Run 1", 73.5, "°C"),
    ),
    "tracker": (
        "mass_A\nt\tx\tv_{x}\n0.0\t1.0\t\n" + lines("{t}\t{y}\t{i}", range(1, 30)),
        30,
        "t",
        "x",
        73.5,
        None,
    ),
    "tracker, two masses": (
        "#multi:\n,mass A,,mass B,,\nt,x,y,x,y,\n" + lines("{t},{y},{i},{t},{i},"),
        *(30, "t", "mass A x", 73.5, None),
    ),
    "tektronix, settings beside": (
        beside(SCOPE_SETTINGS, ",", ",,  {t:.6f},   {y:.5f},"),
        *(30, "Column 4", "Column 5", 73.5, None),
    ),
    "tektronix, settings touching": (
        beside(POINTS_SETTINGS, ",,", ",{t:.8e},{y:.8e}"),
        *(30, "Column 4", "Column 5", 73.5, None),
    ),
    "tektronix, settings above": (
        "Model,MSO2024\nFirmware Version,1.56\n\nPoint Format,Y,\nHorizontal Units,S,\n"
        "Horizontal Scale,0.001,\n"
        "Record Length,30,\nVertical Units,V,\nLabel,,\nTIME,CH1\n" + lines("{t:.4e},{y}"),
        *(30, "TIME", "CH1", 73.5, None),
    ),
    "keysight": (
        "x-axis,1,2\nsecond,Volt,Volt\n" + lines("{t:+.4E},{y:+.4E},+0.1E-03"),
        30,
        "x-axis",
        "1",
        73.5,
        "Volt",
    ),
    "rigol": (
        "X,CH1,Start,Increment,\nSequence,Volt,-1.200000e-04,2.000000e-07\n" + lines("{i},{y:.2e},"),
        *(30, "X", "CH1", 73.5, "Volt"),
    ),
    "siglent": (
        "Record Length,Analog:30\nSample Interval,CH1:0.1\nVertical Units,CH1:V\nSource,CH1\nSecond,Value\n"
        + lines("{t},{y}"),
        *(30, "Second", "Value", 73.5, None),
    ),
    "siglent, units under a source": (
        "Source,CH1\nSecond,Volt\n" + lines("{t},{y}"),
        30,
        "Source",
        "CH1",
        73.5,
        "Volt",
    ),
    "lecroy": (
        "LECROYWR104,23077,Waveform\nSegments,1,SegmentSize,30\nSegment,TrigTime,TimeSinceSegment1\n"
        "#1,01-Feb-2024 10:00:00,0\nTime,Ampl\n" + lines("{t},{y}"),
        *(30, "Time", "Ampl", 73.5, None),
    ),
    "picoscope": (
        "Time;Channel A\n(ms);(mV)\n\n" + european(lines("{t:.8f};{y:.8f}")),
        *(30, "Time", "Channel A", 73.5, "mV"),
    ),
    "labview": (
        "LabVIEW Measurement\t\nWriter_Version\t2\nSeparator\tTab\nDate\t2024/03/14\nTime\t10:15:00.25\n"
        "***End_of_Header***\t\n\t\nChannels\t1\t\nSamples\t30\t\nX0\t0.0\t\nDelta_X\t0.1\t\n"
        "***End_of_Header***\t\t\n"
        "X_Value\tVoltage\tComment\n" + lines("{t:.6f}\t{y:.6f}"),
        *(30, "X_Value", "Voltage", 73.5, None),
    ),
    "ocean optics": (
        "Data from lamp.txt Node\n\nDate: Thu Mar 14 10:15:00 CET 2024\nUser: lab\n"
        "Integration Time (sec): 1.0E-1\n"
        "Scans to average: 10\nNumber of Pixels in Spectrum: 30\n>>>>>Begin Spectral Data<<<<<\n"
        + lines("3{i:02}.123\t{y}"),
        *(30, "Column 1", "Column 2", 73.5, None),
    ),
    "jasco": (
        "TITLE,\nDATA TYPE,ULTRAVIOLET SPECTRUM\nDATE,24/03/14\nTIME,10:15:00\nXUNITS,NANOMETERS\n"
        "YUNITS,ABSORBANCE\n"
        "FIRSTX,  300.0000\nNPOINTS,      30\nXYDATA\n"
        + lines("3{i:02}.0000,{y}")
        + "\n##### Extended Information\n[Comments]\nSample name,dye\nBand width,2.0 nm\nCycles,1\n",
        *(30, "Column 1", "Column 2", 73.5, None),
    ),
    "cary": (
        "Blank,,Dye,,\nWavelength (nm),Abs,Wavelength (nm),Abs,\n"
        + lines("3{i:02},{y},3{i:02},{t},")
        + "\nBlank,\nCollection Time: 3/14/2024 10:15:00 AM\nStart (nm)    300.0\nAve Time (sec)   0.100\n"
        * 12,
        *(30, "Blank Wavelength (nm)", "Blank Abs", 73.5, None),
    ),
    "shimadzu": (
        '"dye - RawData"\n"Wavelength nm.","Abs."\n' + lines("3{i:02}.00,{y}"),
        30,
        "Wavelength nm.",
        "Abs.",
        73.5,
        None,
    ),
    "avantes": (
        "dye\nIntegration time [ms]: 10,000\nAveraging Nr. [scans]: 1\nWave   ;Sample   ;Dark\n"
        "[nm]   ;[counts] ;[counts]\n\n" + european(lines(" 3{i:02}.25;  {y:.3f};  0.000")),
        *(30, "Wave", "Sample", 73.5, "counts"),
    ),
    "plate reader, kinetic": (
        "Software Version\t3.11.19\n\nPlate Number\tPlate 1\nDate\t3/14/2024\nTime\t10:15:00 AM\n\n"
        "Procedure Details\n"
        "Start Kinetic\tRuntime 0:29:00 (HH:MM:SS), Interval 0:01:00, 30 Reads\n\n600\n\n"
        "Time\tT° 600\tA1\tA2\tA3\n"
        + lines("0:{i:02}:00\t37.0\t{y}\t0.091\tOVRFLW")
        + "\nResults\n\t1\t2\t3\nA\t0.5\t0.7\t0.2\tMax V [600]\n\t0.9\t0.8\t0.4\tR-Squared [600]\n",
        *(30, "Time", "A1", 73.5, None),
    ),
    "plate reader, softmax": (
        "##BLOCKS= 1\n"
        "Plate:\tPlate1\t1.3\tTimeFormat\tKinetic\tAbsorbance\tRaw\tFALSE\t30\t1740\t60\t\t\t1\t405\n"
        "Time\tTemperature(°C)\tA1\tA2\t\n"
        + lines("00:{i:02}:00\t25\t{y}\t{t}\t")
        + "\n~End\nOriginal Filename: assay; Date Last Saved: 3/14/2024 10:15:00 AM\n",
        *(30, "Time", "A1", 73.5, None),
    ),
    "plate reader, two plates": (
        "Mode,Absorbance\nWavelength,595,nm\n\n<>,1,2,3,4\n"
        + "".join(f"{row},0.{i}1,0.{i}5,0.2,0.9\n" for i, row in enumerate("ABCDEFGH"))
        + "\nSecond read\n<>,1,2,3,4\n"
        + "".join(f"{row},1.{i}1,1.{i}5,0.2,0.9\n" for i, row in enumerate("ABCDEFGH"))
        + "\nEnd Time:,14/03/2024 10:15:00\n",
        *(8, "1", "2", 0.75, None),
    ),
    "noaa csv": (
        "# USE OF THESE DATA\n#\n# Data from March 1958 through April 1974 are from Scripps, see 1, 2, 3\n"
        * 15
        + "year,month,decimal date,average,ndays,sdev\n"
        + lines("{year},{i},{year}.2027,{y},-1,-9.99"),
        *(30, "decimal date", "average", 73.5, None),
    ),
    "noaa text": (
        "# Monthly means, 1958 to 2024\n#\n" * 20 + "#            decimal       monthly    de-season  #days\n"
        "#             date         average     alized\n"
        + lines(" {year}  {i:3}   {year}.2027      {y:6.2f}      314.44     -1"),
        *(30, "decimal date", "monthly average", 73.5, None),
    ),
    "noaa annual text": (
        "# CO2 as a mole fraction, in ppm\n#\n# year     mean      unc\n"
        + lines("  {year}   {y:6.2f}     0.12"),
        *(30, "year", "mean", 73.5, None),
    ),
    "noaa daily, without names": (
        "# These values are preliminary\n" + lines("{year},5,{i},{year}.3781,{y}"),
        *(30, "Column 4", "Column 5", 73.5, None),
    ),
    "sea ice": (
        "Year, Month, Day, Extent\nYYYY, MM, DD, 10^6 sq km\n" + lines("{year}, 10, {i}, {y}"),
        *(30, "Year", "Extent", 73.5, "10^6 sq km"),
    ),
    "commas between the names only": (
        "% Year, Month, Anomaly\n" + lines("  {year}    {i:2}    {y:6.3f}"),
        *(30, "Year", "Anomaly", 73.5, None),
    ),
    "weather station, estimates starred": (
        "   yyyy  mm   tmax    rain\n              degC      mm\n"
        + lines("   {year}  {i:2}   {y:4}     ---", range(29))
        + "   1989  12   73.5*   26.7\n",
        *(30, "yyyy", "tmax", 73.5, "degC"),
    ),
    "logger, a date and a time": (
        "date time temp\n" + lines("2024-03-14 10:{i:02}:00 {y}"),
        *(30, "date time", "temp", 73.5, None),
    ),
    "noaa climate at a glance": (
        "Global Land and Ocean Temperature Anomalies\nUnits: Degrees Celsius\nBase Period: 1901-2000\n"
        "Missing: -999\n"
        "Date,Anomaly\n" + lines("{year}01,{y}"),
        *(30, "Date", "Anomaly", 73.5, None),
    ),
    "noaa station": (
        '"STATION","NAME","DATE","TMAX","TMAX_ATTRIBUTES"\n'
        + lines('"USW00094728","NY CITY CENTRAL PARK, NY US","{year}-01-01","  {y}",",,W,2400"'),
        *(30, "DATE", "TMAX", 73.5, None),
    ),
    "noaa buoy": (
        "#YY  MM DD hh mm WSPD  PRES\n#yr  mo dy hr mn m/s    hPa\n"
        + lines("{year} 01 01 00 {i:02} {y:4}    MM"),
        *(30, "Date", "WSPD", 73.5, "m/s"),
    ),
    "noaa index": (
        "  1960  1989\n"
        + lines(" {year}  {y:5.2f}  26.12  25.10  {t:5.2f}")
        + "  NINA34\n 5N-5S 170W-120W\n",
        *(30, "Column 1", "Column 2", 73.5, None),
    ),
    "noaa seasons": (" SEAS  YR   TOTAL\n" + lines("  DJF {year}  {y:5.2f}"), 30, "YR", "TOTAL", 73.5, None),
    "scripps, three lines of names": (
        "Yr, Mn, CO2,seasonally\n  ,   ,    , adjusted\n  ,   , [ppm], [ppm]\n"
        + lines("{year}, 01, {y}, {t}"),
        *(30, "Yr", "CO2", 73.5, "ppm"),
    ),
    "noaa sea level": (
        "Year, Month, Monthly_MSL, Linear_Trend\n" + lines("{year},1,{y},{t},"),
        *(30, "Year", "Monthly_MSL", 73.5, None),
    ),
    "giss csv": (
        "Land-Ocean: Global Means\nYear,Jan,Feb,J-D,D-N\n" + lines("{year},{y},-.25,-.17,***"),
        *(30, "Year", "Jan", 73.5, None),
    ),
    "giss text": (
        "        GLOBAL Temperature Index in 0.01 degrees Celsius   base period: 1951-1980\n\n"
        "                    sources:  GHCN-v4 1880-07/2024 + SST: ERSST v5 1880-07/2024\n"
        "                    Notes: 1950 DJF = Dec 1949 - Feb 1950 ;  ***** = missing\n\n"
        "                        AnnMean\n"
        + "\n".join(GISS_NAMES + lines(GISS_ROW, range(start, start + 10)) for start in (0, 10, 20))
        + GISS_NAMES
        + "\nDivide by 100 to get changes in degrees Celsius (deg-C).\n\n"
        "Example      --      Table Value :      40\n"
        "                          change :    0.40 deg-C  or  0.72 deg-F\n",
        *(30, "Year", "Mar", 29, None),
    ),
    "giss graph": (
        "Temperature Index (C)\n--------------------\n\nYear No_Smoothing  Lowess(5)\n--------------------\n"
        + lines("{year}     {y:5.2f}     -0.09"),
        *(30, "Year", "No_Smoothing", 73.5, None),
    ),
    "nasa power": (
        "-BEGIN HEADER-\nDates (month/day/year): 01/01/1960 through 12/31/1989\n"
        "T2M     Temperature at 2 Meters (C)\n"
        "-END HEADER-\nYEAR,MO,DY,T2M\n" + lines("{year},{i},{i},{y}"),
        *(30, "YEAR", "T2M", 73.5, None),
    ),
    "nasa sea level": (
        "HDR Global Mean Sea Level\nHDR 1 altimeter type\nHDR 2 merged file cycle #\n" * 14
        + "HDR Header_End-------\n"
        + lines("  {year}.0115260  {y:7.2f}  466462   337277.00"),
        *(30, "Column 1", "Column 2", 73.5, None),
    ),
    "fred csv": (
        "observation_date,DGS10\n1959-01-01,.\n" + lines("{year}-01-01,{y}"),
        *(31, "observation_date", "DGS10", 73.5, None),
    ),
    "fred text": (
        "Title:               Unemployment Rate\nDate Range:          1960-01-01 to 1989-01-01\n"
        "Last Updated:        2024-03-08 7:44 AM CST\n"
        "Notes:               People 16 years of age and older, who\n"
        "                     reside in 1 of the 50 states.\n\nDATE       VALUE\n"
        + lines("{year}-01-01 {y:5}"),
        *(30, "DATE", "VALUE", 73.5, None),
    ),
    "world bank": (WORLD_BANK, 10, "Year", "Benin", 69**2 * ord("B"), None),
    "usgs daily": (
        "# U.S. Geological Survey\n#    68478    00060    Discharge, cubic feet per second\n#\n"
        "agency_cd\tsite_no\tdatetime\t68478_00060\t68478_00060_cd\n5s\t15s\t20d\t14n\t10s\n"
        + lines("USGS\t01646500\t{year}-01-01\t{y}\tA"),
        *(30, "datetime", "68478_00060", 73.5, None),
    ),
    "usgs peaks": (
        "#\nagency_cd\tsite_no\tpeak_dt\tpeak_va\tpeak_tm\n5s\t15s\t10d\t8s\t6s\n"
        + lines("USGS\t01646500\t{year}-01-01\t{y}\t10:{i:02}"),
        *(30, "peak_dt", "peak_va", 73.5, None),
    ),
    "names that look like the usgs's formats": (
        "# Ages\n20s,30s\n" + lines("{t},{y}"),
        30,
        "20s",
        "30s",
        73.5,
        None,
    ),
    "ons": (ONS + lines('"{year}","{y}"'), 30, "Year", "CPI RATE 2015=100", 73.5, "%"),
    "ons, millions of pounds": (
        ONS.replace('"PreUnit",""', '"PreUnit","£"').replace("%", "m") + lines('"{year} Q1","{y}"'),
        *(30, "Quarter", "CPI RATE 2015=100", 73.5, None),
    ),
    "world bank databank": (
        "Country Name,Series Name,2019 [YR2019],2020 [YR2020]\nChad,GDP (current US$),..,..\n"
        + lines("Land {i},GDP (current US$),{t},{y}")
        + ",,,\n,,,\nData from database: World Development Indicators,,,\nLast Updated: 06/28/2024,,,\n",
        *(31, "2019 [YR2019]", "2020 [YR2020]", 73.5, None),
    ),
    "campbell logger": (
        '"TOA5","Field","CR1000","1234","Std.32","CPU:met.CR1","5678","Hourly"\n'
        '"TIMESTAMP","RECORD","AirT","Wind","Batt"\n'
        '"TS","RN","Deg C","m/s","Volts"\n"","","Avg","Avg","Min"\n'
        + lines('"2024-03-14 10:{i:02}:00",{i},{y},{t},12'),
        *(30, "TIMESTAMP", "AirT", 73.5, "Deg C"),
    ),
    "hobo logger": (
        '"Plot Title: pond"\n"#","Date Time, GMT-05:00","Temp, °C (LGR S/N: 123)","Stopped"\n'
        + lines("{i},03/14/24 10:{i:02}:00 AM,{y},")
        + "30,03/14/24 10:31:00 AM,,Logged\n",
        *(31, "Date Time, GMT-05:00", "Temp, °C (LGR S/N: 123)", None, "°C"),
    ),
    "pandas with its index": (",x,y\n" + lines("{i},{t},{y}"), 30, "x", "y", 73.5, None),
    "r console": (
        "   speed dist\n" + lines("{i:<2}  {t:4} {y:4}", range(1, 30)),
        29,
        "speed",
        "dist",
        73.5,
        None,
    ),
    "comsol": (
        "% Model: beam\n% Nodes: 30\n% x    u (m)\n" + lines("{t:<6} {y}"),
        30,
        "x",
        "u (m)",
        73.5,
        "m",
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_export(name):
    text, rows, x, y, last, unit = EXPORTS[name]
    reading = read(text.encode())
    assert (len(reading.table), default_roles(to_columns(reading.table))) == (rows, (x, y)), reading.summary
    assert last is None or reading.table[y].iloc[-1] == last
    assert reading.units.get(y) == unit


@pytest.mark.parametrize("name", ["usgs daily", "usgs peaks", "ons", "world bank"])
def test_choosing_the_lines_that_were_found_changes_nothing(name):
    reading = read(EXPORTS[name][0])
    assert read(EXPORTS[name][0], reading.choices).table.equals(reading.table)


def test_world_bank_years_are_turned_into_rows():
    assert len(read(WORLD_BANK, ReadOptions(transpose=False)).table) == 6
    table = read(WORLD_BANK).table
    assert list(table)[:3] == ["Year", "Aruba", "Benin"]
    assert table.iloc[:, 0].tolist() == list(YEARS)
    assert table["World"].tolist() == [(year - 1900) ** 2 * ord("W") for year in YEARS]


def test_one_countrys_series_are_named_by_their_indicators():
    text = f"Country Name,Indicator Name,{','.join(map(str, YEARS))}\n"
    text += "".join(
        f"Chad,{name},{','.join(str(year % 7) for year in YEARS)}\n" for name in ("GDP", "Area", "Births")
    )
    assert list(read(text).table) == ["Year", "GDP", "Area", "Births"]


def test_ons_years_quarters_and_months_are_not_mixed():
    text = ONS + lines("{year},{y}") + lines("{year} Q2,{t}") + lines("{year} MAR,{i}")
    assert read(text).summary == (
        "30 rows; 6 lines under the names and 60 lines below skipped; units from line 5"
    )
    months = read(text, ReadOptions(last_row=98)).table
    assert (str(months["Month"][0].date()), months.iloc[:, 1].tolist()) == ("1960-03-01", list(STEPS))
